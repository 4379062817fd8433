const { Sandbox } = require("vibescript-sandbox");

import("./exercise.js").then(async ({ exercise }) => console.log(JSON.stringify(await exercise({ Sandbox }))));
