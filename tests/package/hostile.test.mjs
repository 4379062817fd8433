// Hostile programs and deep recursion, in runtimes whose native stacks differ: a Chromium Worker's is the smallest.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { hostilePrograms } from "../support/cases.mjs";
import { runtimes } from "../support/runtimes.mjs";

/** Runs each source on one sandbox, and a normal script after each. */
function runAll({ Sandbox }, { profile, sources }) {
  const sandbox = new Sandbox(profile);
  return sources.map((source) => {
    const { ok, value, error } = sandbox.run(source);
    return {
      ending: ok ? "ok" : (error.quota ?? error.kind),
      detail: ok ? typeof value === "number" && value : error.message.slice(0, 200),
      afterwards: sandbox.run("[1, 2, 3].map { |n| n * 7 }.sum").value,
    };
  });
}

const programs = hostilePrograms();
const direct = "def depth(n)\n  n == 0 ? 0 : depth(n - 1) + 1\nend\n";
const throughBlocks = "def depth(n)\n  n == 0 ? 0 : [n].map { |m| depth(m - 1) }.first + 1\nend\n";

for (const [name, runIn] of Object.entries(runtimes)) {
  describe(name, () => {
    test("every hostile program ends as allowed, and the sandbox still works", async () => {
      const results = await runIn(runAll, { profile: "low", sources: programs.map(({ source }) => source) });
      const wrong = programs
        .map(({ name, expect }, index) => ({ name, expect, ...results[index] }))
        .filter(({ expect, ending, afterwards }) => !expect.includes(ending) || afterwards !== 42);
      assert.deepEqual(wrong, []);
    });

    test("recursion 9,000 deep succeeds under xhigh, and runaway recursion is a clean error", async () => {
      const sources = ["depth(9000)", "depth(-1)"].flatMap((call) => [direct + call, throughBlocks + call]);
      const results = await runIn(runAll, { profile: "xhigh", sources });
      for (const result of results.slice(0, 2))
        assert.deepEqual(result, { ending: "ok", detail: 9000, afterwards: 42 });
      for (const { ending, afterwards } of results.slice(2)) assert.deepEqual([ending, afterwards], ["recursion", 42]);
    });
  });
}
