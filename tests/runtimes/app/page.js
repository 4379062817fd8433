import { Sandbox } from "vibescript-sandbox";
import { exercise } from "./exercise.js";

globalThis.report = exercise({ Sandbox });
