import { init, Sandbox } from "vibescript-sandbox/lazy";
import { exercise } from "./exercise.js";

globalThis.report = init().then(() => exercise({ Sandbox }));
