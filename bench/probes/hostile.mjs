// One hostile program as the first script of a process: its time, and the size that wasm memory reached.
import { json } from "node:stream/consumers";
import { Sandbox } from "vibescript-sandbox";

// The package keeps its instance to itself, and replaces one that has grown, so watch them being made.
const memories = [];
WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(...args) {
    super(...args);
    memories.push(this.exports.memory);
  }
};

const source = await json(process.stdin);
const sandbox = new Sandbox("low");
const started = performance.now();
const { ok, error, usage } = sandbox.run(source);
const milliseconds = performance.now() - started;
const bytes = Math.max(...memories.map(({ buffer }) => buffer.byteLength));
console.log(
  JSON.stringify({ ending: ok ? "ok" : (error.quota ?? error.kind), milliseconds, bytes, steps: usage.steps }),
);
