import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { brotliCompressSync } from "node:zlib";
import { probe } from "../fresh.mjs";
import { comparison, leastOf, ratio, table, time } from "../measure.mjs";
import { answerFor, workloads } from "../workloads.mjs";

/** Sizes at which a call takes some hundreds of milliseconds. */
const longCalls = { fib: 35, "int-loop": 50_000_000, "pricing-rules": 5600 };

async function firstResult(peers, rounds) {
  const starting = (who) => () => {
    const { value, milliseconds } = probe("first-result", who);
    assert.equal(value, 42);
    return milliseconds;
  };
  const contenders = { ours: starting("ours"), quickjs: peers && starting("quickjs"), lua: peers && starting("lua") };
  comparison(24, "New process", "Target")("Import to first result", await leastOf(contenders, rounds * 2), "1× QJS");
}

function firstLongCalls(rounds) {
  const row = table(24, ["First long call", "First", "Warm", "Ratio", "Target"]);
  for (const workload of workloads.filter(({ name }) => name in longCalls)) {
    const n = longCalls[workload.name];
    const input = { vibe: workload.vibe, n, expected: answerFor(workload, n) };
    const samples = Array.from({ length: Math.ceil(rounds / 2) }, () => probe("first-call", input));
    const [first, warm] = ["first", "warm"].map((key) => Math.min(...samples.map((sample) => sample[key])));
    row(`${workload.name}(${n})`, time(first), time(warm), ratio(first / warm), "≤ 1.5×");
  }
}

function download() {
  const row = table(24, ["Download", "Raw", "Brotli", "Target"]);
  const kilobytes = (buffers) => `${Math.round(buffers.reduce((sum, { length }) => sum + length, 0) / 1000)} KB`;
  for (const [names, target] of [[["lazy.js", "core.wasm"], "≤ 400 KB"], [["inline.js"]]]) {
    const files = names.map((name) => readFileSync(new URL(`../../pkg/dist/${name}`, import.meta.url)));
    row(names.join(" + "), kilobytes(files), kilobytes(files.map((file) => brotliCompressSync(file))), target);
  }
}

export default async function ({ peers, rounds }) {
  await firstResult(peers, rounds);
  console.log();
  firstLongCalls(rounds);
  console.log();
  download();
}
