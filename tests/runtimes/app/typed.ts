import { type Outcome, Sandbox } from "vibescript-sandbox";
import { init } from "vibescript-sandbox/lazy";
import * as tools from "vibescript-sandbox/tools";

const outcome: Outcome = new Sandbox("low").run("1 + 1");
export const line: number | undefined = outcome.ok ? undefined : outcome.error.line;
export const loading: Promise<void> = init();
export const names = Object.keys(tools);

// @ts-expect-error A source is a string.
new Sandbox().run(1);
