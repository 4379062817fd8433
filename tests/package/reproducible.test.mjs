// A script costs the same wherever and however it runs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Sandbox } from "vibescript-sandbox";
import { readCases } from "../support/cases.mjs";
import { runtimes } from "../support/runtimes.mjs";

const programs = readCases("conformance/programs.jsonl");

async function measure({ Sandbox }, programs) {
  const passes = {};
  for (const [pass, method] of Object.entries({ cold: "run", warm: "run", async: "runAsync" })) {
    passes[pass] = {};
    for (const { name, source, modules } of programs) {
      const { value, usage } = await new Sandbox({ profile: "medium", modules })[method](source, { as: "display" });
      passes[pass][name] = { value: value ?? null, usage };
    }
  }
  return passes;
}

const { cold: reference } = await measure({ Sandbox }, programs);

test("the programs give their answers, and are charged for them", () => {
  for (const { name, result = null } of programs) {
    const { value, usage } = reference[name];
    assert.equal(value, result, name);
    assert.ok(usage.steps > 0 && usage.peakMemoryBytes > 0, name);
  }
});

for (const [name, runIn] of Object.entries(runtimes)) {
  test(`steps and peak memory are the same in ${name}: cold, warm and async`, async () => {
    assert.deepEqual(await runIn(measure, programs), { cold: reference, warm: reference, async: reference });
  });
}
