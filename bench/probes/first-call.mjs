// The first call of a workload, while the engine has yet to optimize the interpreter, and then the best warm call.
import assert from "node:assert/strict";
import { json } from "node:stream/consumers";
import { compile, succeeded } from "../measure.mjs";

const { vibe, n, expected } = await json(process.stdin);
const script = compile(vibe);
const [first, ...warm] = Array.from({ length: 3 }, () => {
  const started = performance.now();
  assert.equal(succeeded(script.call("run", [n])).value, expected);
  return performance.now() - started;
});
console.log(JSON.stringify({ first, warm: Math.min(...warm) }));
