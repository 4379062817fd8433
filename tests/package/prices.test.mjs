// Hosts set quotas from what their scripts cost, so a price must never move unnoticed. If one is meant to, run
// `node --test --test-update-snapshots tests/package/prices.test.mjs`, and say so in the changelog.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Sandbox } from "vibescript-sandbox";
import { readCases } from "../support/cases.mjs";

const WORK = [
  "1 + 1",
  "i = 0; i += 1 while i < 1000",
  "1000.times { }",
  "for i in 1..1000 do i * i + 1 end",
  "def twice(n) n * 2 end; 1000.times { twice(it) }",
  "def each_one; 1000.times { yield }; end; each_one { }",
  "class Box; property size; end; 1000.times { Box.new.size = it }",
  "1000.times { 1 / 0 rescue 0 }",
  "def sum(items: array<int>) items.sum end; sum((1..1000).to_a)",
  "(1..1000).map { it * 7 % 1000 }.sort.uniq",
  "(1..1000).to_a.group_by { (it % 10).to_s }",
  "table = {}; 1000.times { table[it.to_s] = it }; table.merge(table)",
  '("word " * 1000).upcase.split.join("-")',
  '("é" * 1000).chars',
  String.raw`("id 42, " * 1000).scan(/id (\d+)/)`,
  "JSON.parse(JSON.stringify((1..1000).map { { id: it, price: it / 4.0 } }))",
  '1000.times { format("%8.2f", it / 3.0) }',
  "(7 ** 5000 / 3 ** 2000).to_s",
  '1000.times { money("19.99 USD") * it }',
  '1000.times { (Time.utc(2026, 1, 1) + it.days).strftime("%Y-%m-%d") }',
  "1000.times { echo([it, it]) }",
  'require("fees").fee(100)',
];

const environment = {
  profile: "medium",
  capabilities: { echo: (value) => value },
  modules: { "fees.vibe": "def fee(cents)\n  cents * 3 / 100\nend" },
};

function usageOf(source, modules) {
  const outcome = new Sandbox(environment).run(source, { modules });
  assert.ok(outcome.ok, `${outcome.error?.message}\n${source}`);
  return outcome.usage;
}

test("each kind of work costs the steps that it did", (t) => {
  t.assert.snapshot(Object.fromEntries(WORK.map((source) => [source, usageOf(source).steps])));
});

test("whole programs cost the steps that they did, and no more than the Go implementation charges", (t) => {
  const programs = readCases("conformance/programs.jsonl");
  const steps = programs.map(({ source, modules }) => usageOf(source, modules).steps);
  const total = (counts) => counts.reduce((sum, count) => sum + count);
  assert.ok(total(steps) <= total(programs.map((program) => program.steps)));
  t.assert.snapshot(Object.fromEntries(programs.map(({ name }, index) => [name, steps[index]])));
});
