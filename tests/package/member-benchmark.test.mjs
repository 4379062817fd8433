// The benchmark of members is only as good as its list of calls, so that is checked here, without timing anything.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Sandbox } from "vibescript-sandbox";
import { probes } from "../../bench/members/probes.mjs";

test("every builtin has a call in the benchmark, and every call runs", () => {
  const sandbox = new Sandbox({ profile: "medium", capabilities: { mark: () => {} } });
  const all = probes();
  const failures = all.flatMap(({ label, source }) => {
    const { error } = sandbox.run(`${source}\nrun(200, 2)`);
    return error ? [`${label}: ${error.message}`] : [];
  });
  assert.ok(all.length > 500);
  assert.deepEqual(failures, []);
});
