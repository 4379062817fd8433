import assert from "node:assert/strict";
import { test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { capability, Sandbox } from "vibescript-sandbox";
import { compiled, endingOf, resultOf } from "../support/outcomes.mjs";

const MIB = 1 << 20;
setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

// The package keeps its instance to itself, so watch them being made.
const memories = [];
WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(...args) {
    super(...args);
    memories.push(new WeakRef(this.exports.memory));
  }
};

async function measure() {
  // A WeakRef holds its target until the end of the turn in which it was read.
  await new Promise(setImmediate);
  collectGarbage();
  const wasm = memories.reduce((total, memory) => total + (memory.deref()?.buffer.byteLength ?? 0), 0);
  return { wasm, heap: process.memoryUsage().heapUsed, instances: memories.length };
}

const capabilities = {
  hang: () => new Promise(() => {}),
  act: capability(() => 1, { permission: "ask" }),
  each: () => [1, 2],
};
const ring = "class Ring\n  property peer\nend\na = Ring.new\na.peer = [a]\n";

/** Each gives the ending that it is named for. */
const jobs = Object.entries({
  ok: (sandbox, n) =>
    sandbox.run(`${ring}h = { "key number ${n}": data }\nh["other key #{${n}}"] = 1\nh`, {
      globals: { data: { [`field ${n}`]: n } },
    }),
  runtime: (sandbox, n) => sandbox.run(`${ring}each { raise "failure number ${n}" }`),
  compile: (sandbox, n) => sandbox.run(`def f${n}(`),
  steps: (sandbox) => sandbox.run(`${ring}loop { a.peer << "some more text" }`),
  denied: (sandbox, n) =>
    compiled(sandbox, 'require("m")\nn == 2 ? act : n').runEach([{ n: 1 }, { n: 2 }], { modules: () => `# ${n}` }),
  paused: (sandbox) => sandbox.run(`${ring}each { act }`, { approve: () => "defer" }),
  aborted(sandbox) {
    const controller = new AbortController();
    const outcome = sandbox.runAsync(`${ring}hang`, { signal: controller.signal });
    controller.abort(null);
    return outcome;
  },
  memory(sandbox) {
    const session = sandbox.session();
    session.run(ring);
    const outcome = session.run('"x" * 100_000_000');
    session.close();
    return outcome;
  },
});

test("100,000 mixed runs leave memory flat", async () => {
  const marks = [];
  for (let n = 0; n < 100_000; n++) {
    const [expected, job] = jobs[n % jobs.length];
    const ending = endingOf(await job(new Sandbox({ stepQuota: 300, maxHostCalls: 10 + n, capabilities }), n));
    assert.equal(ending, expected);
    if (n === 39_999 || n === 99_999) marks.push(await measure());
  }
  const [warm, last] = marks;
  assert.equal(last.instances, warm.instances);
  assert.ok(last.wasm - warm.wasm < MIB && last.heap - warm.heap < MIB, JSON.stringify(marks));
});

test("under xhigh, running out of memory is a quota error, and the memory is given back", async () => {
  const sandbox = new Sandbox("xhigh");
  const script = compiled(sandbox, "6 * 7");
  assert.equal(endingOf(sandbox.run('kept = []\nloop { kept << "x" * 100_000_000 }')), "memory");
  assert.equal(resultOf(script.run()), 42);
  assert.ok((await measure()).wasm < 16 * MIB);
});
