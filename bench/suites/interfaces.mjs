import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { runtimes } from "../../tests/support/runtimes.mjs";
import { compile, geometricMean, race, ratio, succeeded, table, time } from "../measure.mjs";
import { quotas, read } from "../workloads.mjs";

/** Travels to each runtime as text. Gives each job's answer, and its best time through `call` and `callAsync`. */
async function timeJobs({ Sandbox }, { jobs, quotas, rounds }) {
  const results = [];
  for (const { vibe, entry, argument, repeat } of jobs) {
    const { script } = new Sandbox(quotas).compile(vibe);
    const result = { call: Infinity, callAsync: Infinity, answers: [] };
    for (let round = 0; round <= rounds; round++) {
      let outcome;
      let started = performance.now();
      for (let count = 0; count < repeat; count++) outcome = script.call(entry, [argument]);
      result.call = Math.min(result.call, (performance.now() - started) / repeat);
      result.answers.push(outcome.value ?? outcome.error);

      started = performance.now();
      for (let count = 0; count < repeat; count++) outcome = await script.callAsync(entry, [argument]);
      result.callAsync = Math.min(result.callAsync, (performance.now() - started) / repeat);
      result.answers.push(outcome.value ?? outcome.error);
    }
    results.push(result);
  }
  return results;
}

/** The whole command's time, Node's start included. */
async function timeCommand(source, expected, rounds) {
  const limits = ["-step-quota", quotas.stepQuota, "-memory-quota", quotas.memoryQuotaBytes];
  const args = [join(import.meta.dirname, "../../pkg/dist/cli/main.js"), "run", ...limits, "-"];
  const command = () => Number(execFileSync(process.execPath, args, { input: source, encoding: "utf8" }));
  return (await race({ command }, { expected, rounds })).command;
}

export default async function ({ workloads, rounds: fullRounds }) {
  const rounds = Math.ceil(fullRounds / 2);
  const order = JSON.parse(read("order.json"));
  const small = { name: "price(order)", vibe: read("rule.vibe"), entry: "price", argument: order, repeat: 5000 };
  small.expected = succeeded(compile(small.vibe).call("price", [order])).value;
  const large = workloads.map(({ name, vibe, n, expected }) => ({
    name,
    vibe,
    entry: "run",
    argument: n,
    repeat: 1,
    expected,
  }));
  const jobs = [small, ...large];

  const columns = {};
  for (const [runtime, runIn] of Object.entries(runtimes)) {
    const results = await runIn(timeJobs, { jobs, quotas, rounds });
    for (const [index, { name, expected }] of jobs.entries()) {
      for (const answer of results[index].answers) assert.deepEqual(answer, expected, `${name} in ${runtime}`);
    }
    columns[runtime] = results.map(({ call }) => call);
    columns[`${runtime.split(" ")[0]} async`] = results.map(({ callAsync }) => callAsync);
  }

  const startUp = await timeCommand("1", 1, fullRounds);
  columns["vibes run"] = [Number.NaN];
  for (const { vibe, argument, expected } of large) {
    columns["vibes run"].push((await timeCommand(`${vibe}\nrun(${argument})`, expected, rounds)) - startUp);
  }

  const row = table(16, ["Workload", ...Object.keys(columns)]);
  for (const [index, { name }] of jobs.entries())
    row(name, ...Object.values(columns).map((times) => time(times[index])));
  const mean = (times) => geometricMean(times.slice(1));
  row("time over Node's", ...Object.values(columns).map((times) => ratio(mean(times) / mean(columns.Node))));
  console.log(
    `\nvibes run is a cold first call, less the ${time(startUp)} that the command takes for an empty script.`,
  );
}
