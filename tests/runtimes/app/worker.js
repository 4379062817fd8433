import { Sandbox } from "vibescript-sandbox";
import { exercise } from "./exercise.js";

self.onmessage = async () => self.postMessage(await exercise({ Sandbox }));
