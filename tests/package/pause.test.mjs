import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { capability, Sandbox } from "vibescript-sandbox";
import { compiled, endingOf, errorOf, resultOf } from "../support/outcomes.mjs";

const fixture = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));
const inNewProcess = (input) => JSON.parse(execFileSync(process.execPath, [fixture("refund.mjs")], { input }));

/** A sandbox whose `act` needs approval, and the effects that it has had. */
function agent({ capabilities, ...options } = {}) {
  const effects = [];
  const act = capability((value) => effects.push(value) && value, { permission: "ask" });
  const note = (value) => effects.push(value) && value;
  return {
    effects,
    sandbox: new Sandbox({ approve: () => "defer", capabilities: { act, note, ...capabilities }, ...options }),
  };
}

async function approveAll(sandbox, first) {
  let outcome = first;
  while (outcome.paused) outcome = await sandbox.resume(outcome.paused.state, true);
  return outcome;
}

test("a run with two deferred approvals finishes across three processes, each effect happening once", () => {
  const first = inNewProcess("");
  const second = inNewProcess(first.paused.state);
  const third = inNewProcess(second.paused.state);
  assert.deepEqual([first, second, third].map(endingOf), ["paused", "paused", "ok"]);
  assert.equal(first.paused.call.display, 'payments.refund(1, 9.00 USD, reason: "late")');
  assert.deepEqual(first.effects, ["load", "orders"]);
  assert.deepEqual(second.effects, [`refund 1 as ${first.paused.call.id}`]);
  assert.deepEqual(third.effects, [`refund 3 as ${second.paused.call.id}`, "notify"]);
  assert.deepEqual(
    [first.output, second.output, third.output],
    ["reviewing for ann\n", "saw 1\nsaw 2\n", "saw 3\nsaw 4\n"],
  );
  assert.deepEqual([third.value.refunded, third.usage.hostCalls, third.usage.cost], [["9.00 USD", "27.00 USD"], 4, 10]);
});

test("a state saved by version 0.1.0 still resumes, with its clock and its randomness", () => {
  const { state, value } = JSON.parse(readFileSync(fixture("paused-0.1.0.json")));
  assert.deepEqual(inNewProcess(inNewProcess(state).paused.state).value, value);
});

test("the decision is for the pending call alone", async () => {
  const { sandbox, effects } = agent();
  const { paused } = sandbox.run("note(1)\nact(2) rescue nil\nact(3)");
  assert.equal(endingOf(await sandbox.resume(paused.state, false)), "denied");
  assert.deepEqual(effects, [1]);
  assert.equal(endingOf(await sandbox.resume(paused.state, true, { approve: () => false })), "denied");
  assert.deepEqual(effects, [1, 2]);
  const act = capability(assert.fail, { permission: "deny" });
  assert.equal(endingOf(await sandbox.resume(paused.state, true, { capabilities: { act } })), "denied");
});

test("a resumed run ends as one that never paused, with the same usage", async () => {
  const capabilities = { each: () => [1, 2, 3], broken: () => assert.fail() };
  const { sandbox } = agent({ capabilities, seed: 7, now: 0, timeZone: "Asia/Tokyo" });
  const script = compiled(
    sandbox,
    `def main(base: float, step:)
  seen = [rand(1000), (broken rescue "failed"), Time.at(0).localtime.hour]
  each { |a| each { |b| seen << act(base + a * b * step)\n break if b == 2 } }
  seen
end`,
  );
  const start = (approve) => script.call("main", [1], { keywords: { step: 2 }, as: "display", approve });
  const elsewhere = agent({ capabilities }).sandbox;
  assert.deepEqual(
    await approveAll(elsewhere, start()),
    start(() => true),
  );
});

test("a batch pauses with the rows that it has left", async () => {
  const { sandbox, effects } = agent();
  const rows = Array.from({ length: 6000 }, (_, n) => ({ n }));
  const outcome = await approveAll(sandbox, compiled(sandbox, "n % 5000 == 1 ? act(n) : n").runEach(rows));
  assert.deepEqual(
    outcome.rows.map(resultOf),
    rows.map(({ n }) => n),
  );
  assert.deepEqual(effects, [1, 5001]);
});

test("the budget that was spent stays spent, and the pause is not time", async () => {
  const limited = agent({ maxHostCalls: 3 });
  assert.equal(endingOf(await approveAll(limited.sandbox, limited.sandbox.run("loop { act(1) }"))), "hostCalls");
  assert.equal(limited.effects.length, 3);

  const { sandbox } = agent({ timeoutMs: 1000, capabilities: { wait: (ms) => sleep(ms) } });
  const [patient, slow] = await Promise.all(
    ["act(1)", "wait(550)\nact(1)\nwait(550)"].map((source) => sandbox.runAsync(source)),
  );
  assert.equal(endingOf(await sandbox.resume(slow.paused.state, true)), "time");
  assert.equal(resultOf(await sandbox.resume(patient.paused.state, true)), 1);
});

test("the journal and drained iterators count against memory", () => {
  function* endless() {
    for (;;) yield "x".repeat(1000);
  }
  const { sandbox } = agent({ memoryQuotaBytes: 1 << 20, capabilities: { endless, big: () => "x".repeat(100_000) } });
  assert.equal(endingOf(sandbox.run("endless { act(1) }")), "memory");
  assert.equal(endingOf(sandbox.run("20.times { big }")), "memory");
});

test("a damaged state, or a replay that differs, is a state error before any new effect", async () => {
  const { sandbox, effects } = agent({ modules: { "m.vibe": "" } });
  const { state } = sandbox.run('require("m")\nnote(1) rescue nil\nact(2)\nnote(3)').paused;
  const damaged = ["", "{}", state.slice(0, -4), `${state} `, state.replace("vibes1", "vibes9")];
  for (let at = 0; at < state.length; at++) {
    damaged.push(state.slice(0, at) + (state[at] === "A" ? "B" : "A") + state.slice(at + 1));
  }
  for (const text of damaged) assert.equal(endingOf(await sandbox.resume(text, true)), "state");

  const differences = [
    { moduleDenyList: ["m"] },
    { capabilities: { note: capability(() => effects.push("again"), { signature: "(value, extra = 1)" }) } },
    { capabilities: { note: capability(assert.fail, { signature: "(value: string)" }) } },
    { capabilities: { act: capability(assert.fail, { signature: "(value, extra = 1)" }) } },
  ];
  for (const options of differences) assert.equal(errorOf(await sandbox.resume(state, true, options)).kind, "state");
  assert.equal(errorOf(await new Sandbox().resume(state, true)).kind, "state");
  assert.deepEqual(effects, [1]);
});
