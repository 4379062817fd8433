import { Sandbox } from "vibescript-sandbox";
import { exercise } from "./exercise.js";

console.log(JSON.stringify(await exercise({ Sandbox })));
