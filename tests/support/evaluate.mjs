import assert from "node:assert/strict";
import { Sandbox } from "vibescript-sandbox";

/** The value of a script that is expected to succeed. */
export function evaluate(source, globals = {}, options = {}) {
  const outcome = new Sandbox("high").run(source, { globals, ...options });
  assert.ok(outcome.ok, `${outcome.error?.message}\n${source.slice(0, 2000)}`);
  return outcome.value;
}
