// The test-only build panics when a script calls a capability named `inject_panic`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Sandbox } from "../../pkg/test-hooks/node.js";
import { compiled, endingOf, errorOf, resultOf } from "../support/outcomes.mjs";

const capabilities = {
  inject_panic() {},
  hang: () => new Promise(() => {}),
  nested: () => endingOf(sandbox.run("inject_panic")),
};
const sandbox = new Sandbox({ profile: "xhigh", capabilities, maxConcurrentRuns: 2 });

test("a panic is an internal error; runs in flight settle, and existing objects work on the next call", async () => {
  const script = compiled(sandbox, "def double(n)\n  n * 2\nend");
  const session = sandbox.session();
  session.run("x = 1");
  const inFlight = ["hang", "loop { }", "6 * 7"].map((source) => sandbox.runAsync(source));

  const error = errorOf(sandbox.run("begin\n  inject_panic\nrescue RuntimeError\nend"));
  assert.equal(error.kind, "internal");
  assert.match(error.cause.message, /a panic was injected/);
  assert.equal(resultOf(script.call("double", [21])), 42);
  assert.deepEqual((await Promise.all(inFlight)).map(endingOf), ["internal", "internal", "ok"]);
  assert.equal(script.functions[0].name, "double");
  // The session says once that it has lost its variables.
  assert.deepEqual([session.run("2"), session.run("2")].map(endingOf), ["internal", "ok"]);
});

test("a panic in a nested run ends the run around it", () => {
  assert.equal(endingOf(sandbox.run("nested")), "internal");
  assert.equal(resultOf(sandbox.run("1")), 1);
});

test("the instance can be replaced again and again", async () => {
  for (let round = 0; round < 200; round++) assert.equal(endingOf(await sandbox.runAsync("inject_panic")), "internal");
  assert.equal(resultOf(await sandbox.runAsync("1")), 1);
});
