// Unwraps outcomes, failing the test with the whole outcome when it is of the other sort.
import assert from "node:assert/strict";
import { inspect } from "node:util";

export function resultOf(outcome) {
  assert.ok(outcome.ok, inspect(outcome.error));
  return outcome.value;
}

export function errorOf(outcome) {
  assert.ok(!outcome.ok, `expected an error, but the value is ${inspect(outcome.value)}`);
  return outcome.error;
}

/** `ok`, the error's kind or, for a quota, which one. */
export const endingOf = ({ ok, error }) => (ok ? "ok" : (error.quota ?? error.kind));

export function compiled(sandbox, source, options) {
  const { ok, script, error } = sandbox.compile(source, options);
  assert.ok(ok, inspect(error));
  return script;
}
