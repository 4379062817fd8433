import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { capability, Sandbox } from "vibescript-sandbox";
import { endingOf, errorOf, resultOf } from "../support/outcomes.mjs";
import { runtimes } from "../support/runtimes.mjs";

const never = () => new Promise(() => {});

test("200 interleaved runs with different limits each get what they get alone", async () => {
  const source = `words = []
(n * 40).times do |i|
  words << "word number #{i} of #{n}"
  puts twice(i) if i % 500 == 0
end
def depth(n)
  n == 0 ? 0 : depth(n - 1) + 1
end
[words.size, depth(n)]`;
  const setups = Array.from({ length: 200 }, (_, n) => ({
    globals: { n },
    stepQuota: n % 5 === 0 ? 20_000 + n : 1_000_000,
    memoryQuotaBytes: n % 7 === 0 ? 100_000 + n : 1 << 24,
    recursionLimit: n % 3 === 0 ? 50 : 256,
    maxOutputBytes: n % 11 === 0 ? 20 : 1000,
  }));
  const alone = setups.map((setup) => new Sandbox({ ...setup, capabilities: { twice: (i) => i * 2 } }).run(source));
  const capabilities = { twice: (i) => sleep(i % 3, i * 2) };
  const together = await Promise.all(setups.map((setup) => new Sandbox({ ...setup, capabilities }).runAsync(source)));
  assert.deepEqual(together, alone);
  assert.deepEqual([...new Set(alone.map(endingOf))].sort(), ["memory", "ok", "output", "recursion", "steps"]);
});

for (const [name, runIn] of Object.entries(runtimes)) {
  test(`an endless loop under xhigh leaves timers firing, and stops when aborted: ${name}`, async () => {
    const endings = await runIn(async ({ Sandbox }) => {
      const sandbox = new Sandbox({ profile: "xhigh", maxHostCalls: Infinity, capabilities: { ready: async () => 1 } });
      const endings = [];
      for (const source of ["begin\n  loop { }\nensure\n  puts 1\nend", "loop { ready }"]) {
        const controller = new AbortController();
        let ticks = 0;
        const timer = setInterval(() => ++ticks === 5 && controller.abort(), 1);
        const { error, output } = await sandbox.runAsync(source, { signal: controller.signal });
        clearInterval(timer);
        endings.push(error.kind + output);
      }
      return endings;
    });
    assert.deepEqual(endings, ["aborted", "aborted"]);
  });
}

test("a short run finishes while long ones go on, and those get equal shares", async () => {
  const sandbox = new Sandbox("xhigh");
  const controller = new AbortController();
  const long = [1, 2, 3].map(() => sandbox.runAsync("loop { }", { signal: controller.signal }));
  assert.equal(resultOf(await sandbox.runAsync("n = 0\n2_000_000.times { n += 1 }\nn")), 2_000_000);
  controller.abort();
  for (const { usage } of await Promise.all(long)) assert.ok(usage.steps > 200_000);
});

test("a timeout or an abort ends a wait that never settles, tells the handler, and frees the place", async () => {
  const reasons = [];
  const hang = capability(
    ({ signal }) => never(signal.addEventListener("abort", () => reasons.push(signal.reason.name))),
    { context: true },
  );
  const statuses = [];
  const options = {
    capabilities: { hang },
    modules: never,
    maxConcurrentRuns: 1,
    onCall: ({ status }) => statuses.push(status),
  };
  const timed = new Sandbox({ ...options, timeoutMs: 100 });
  for (const source of ["\nhang rescue 1", '\nrequire("slow")']) {
    const error = errorOf(await timed.runAsync(source));
    assert.deepEqual([error.quota, error.line], ["time", 2]);
  }
  const sandbox = new Sandbox(options);
  const controller = new AbortController();
  const hanging = sandbox.runAsync("hang", { signal: controller.signal });
  controller.abort();
  assert.equal(endingOf(await hanging), "aborted");
  assert.deepEqual(
    [reasons, statuses],
    [
      ["TimeoutError", "AbortError"],
      ["interrupted", "interrupted"],
    ],
  );
  assert.equal(getEventListeners(controller.signal, "abort").length, 0);
  assert.equal(resultOf(await sandbox.runAsync("1")), 1);
});

test("a run that is aborted already does nothing, and an approval that comes too late has no effect", async () => {
  let calls = 0;
  const controller = new AbortController();
  const capabilities = { act: capability(() => calls++, { permission: "ask" }) };
  const sandbox = new Sandbox({ capabilities, approve: async () => controller.abort() ?? true });
  for (const method of ["runAsync", "runAsync", "run"]) {
    assert.equal(endingOf(await sandbox[method]("act", { signal: controller.signal })), "aborted");
  }
  assert.equal(calls, 0);
});

test("interrupt is polled inside a long builtin", () => {
  let polls = 0;
  const { error, usage } = new Sandbox("xhigh").run("(1..3_000_000).to_a.reverse.sort", {
    interrupt: () => ++polls > 3,
  });
  assert.equal(error.kind, "aborted");
  assert.ok(usage.steps > 0);
});

test("runs wait for a place in order, and the queue is bounded", async () => {
  const started = [];
  const capabilities = { work: (n) => sleep(2, started.push(n)) };
  const sandbox = new Sandbox({ capabilities, maxConcurrentRuns: 2, maxQueuedRuns: 3 });
  const controller = new AbortController();
  const globals = { n: 0 };
  const runs = [0, 1, 2, 3, 4, 5].map((n) =>
    sandbox.runAsync("work(n)", {
      globals: Object.assign(globals, { n }),
      signal: n === 3 ? controller.signal : undefined,
    }),
  );
  assert.deepEqual(started, [0, 1]);
  controller.abort();
  assert.deepEqual((await Promise.all(runs)).map(endingOf), ["ok", "ok", "ok", "aborted", "ok", "queue"]);
  assert.deepEqual(started, [0, 1, 2, 4]);
});

test("output streams in order, before the call that follows it", async () => {
  const events = [];
  const sandbox = new Sandbox({ capabilities: { mark: () => events.push("call") } });
  const onOutput = (text, stream) => events.push(`${stream} ${text}`);
  const source = 'puts "a"\nwarn "b"\nmark\nprint "é"';
  const kept = await sandbox.runAsync(source, { onOutput });
  assert.deepEqual(events, ["stdout a\n", "stderr b\n", "call", "stdout é"]);
  assert.deepEqual([kept.output, kept.stderr], ["a\né", "b\n"]);
  assert.deepEqual(sandbox.run(source, { onOutput, keepOutput: false }).usage, kept.usage);
  assert.equal(sandbox.run(source, { keepOutput: false }).output, "");
});
