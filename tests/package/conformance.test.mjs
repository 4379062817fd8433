// Every conformance case, through the built package. One test per file keeps the report short.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { Sandbox } from "vibescript-sandbox";
import { readCases } from "../support/cases.mjs";

const FAILURES_SHOWN = 10;

/** Describes how a case went wrong, if it did. */
function mismatch({ source, modules, result, output = "", stderr = "", error }) {
  const outcome = new Sandbox({ stepQuota: 20_000_000, modules }).run(source, { as: "display" });
  const expected = { result, output, stderr, type: error?.type, line: error?.line };
  const actual = {
    result: outcome.value,
    output: outcome.output,
    stderr: outcome.stderr,
    type: outcome.error?.type,
    line: error?.line === undefined ? undefined : outcome.error?.line,
  };
  if (isDeepStrictEqual(actual, expected) && outcome.error?.kind !== "internal") return undefined;
  const found = { ...actual, message: outcome.error?.message };
  return `${source}\n  expected ${JSON.stringify(expected)}\n  found    ${JSON.stringify(found)}`;
}

for (const file of readdirSync(new URL("../conformance", import.meta.url))) {
  const cases = readCases(`conformance/${file}`);
  test(`${file}: ${cases.length} cases`, () => {
    const failures = cases.map(mismatch).filter(Boolean);
    assert.ok(failures.length === 0, `${failures.length} failed:\n\n${failures.slice(0, FAILURES_SHOWN).join("\n\n")}`);
  });
}
