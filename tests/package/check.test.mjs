// `sandbox.check`, through the built package.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { capability, Sandbox } from "vibescript-sandbox";
import { readCases } from "../support/cases.mjs";

const errorsOf = (diagnostics) => diagnostics.filter(({ severity }) => severity === "error");
const summary = (diagnostics) => diagnostics.map(({ line, code }) => `${line} ${code}`);
const check = (source, options) => new Sandbox().check(source, options);

function applyFix(source, { line, column, endLine, endColumn, text }) {
  const lines = source.split("\n");
  const offset = (row, at) => lines.slice(0, row - 1).join("\n").length + (row > 1 ? 1 : 0) + at - 1;
  return source.slice(0, offset(line, column)) + text + source.slice(offset(endLine, endColumn));
}

test("errors are on exactly the lines that each case names", () => {
  for (const { name, source, lines } of readCases("check.jsonl")) {
    assert.deepEqual([...new Set(errorsOf(check(source)).map(({ line }) => line))], lines, name);
  }
});

test("no workload or program has an error", () => {
  const folder = new URL("../../bench/workloads/", import.meta.url);
  const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(".vibe"));
  const workloads = files.map((name) => ({ name, source: readFileSync(new URL(name, folder), "utf8") }));
  assert.ok(workloads.length >= 12);
  for (const { name, source, modules } of [...workloads, ...readCases("conformance/programs.jsonl")]) {
    assert.deepEqual(errorsOf(new Sandbox({ modules }).check(source)), [], name);
  }
});

test("a diagnostic has a range in UTF-16 units, whatever the line endings", () => {
  const [found] = check('\ufeffx = 1\r\nputs "😀", totl\r\n');
  assert.deepEqual(
    [found.code, found.line, found.column, found.endLine, found.endColumn],
    ["unknown-name", 2, 12, 2, 16],
  );
});

test("each broken statement is reported", () => {
  assert.deepEqual(summary(check("a = )\nb = 1\nc = { 1: 2 }\n")), ["1 unexpected-token", "3 bad-literal"]);
});

test("a fix repairs the script", () => {
  for (const [source, repaired] of [
    ["total = 1\ntotl + 1", "total = 1\ntotal + 1"],
    ["owner = null", "owner = nil"],
    ["[1].inject { |a, b| a + b }", "[1].reduce { |a, b| a + b }"],
    ['{ "a" => 1 }', '{ "a": 1 }'],
    ["puts “hi”", 'puts "hi"'],
    ["def f(n: integer)\nend", "def f(n: int)\nend"],
    ["enum E\n  Open\nend\nE::Opne", "enum E\n  Open\nend\nE::Open"],
    ["def f(port:)\nend\nf(prot: 1)", "def f(port:)\nend\nf(port: 1)"],
  ]) {
    assert.equal(applyFix(source, check(source)[0].fix), repaired);
    assert.deepEqual(check(repaired), []);
  }
});

test("the language's silent traps are warnings", () => {
  for (const [source, expected] of [
    ["def f\n  return 1\n  2\nend", "3 unreachable"],
    ["class Cart\n  property items\nend\ncart = Cart.new\ncart.items << 1", "5 write-to-temporary"],
    ["rows = [[1]]\nrows.first.push(2)\nrows", "2 write-to-temporary"],
    ["def add(items)\n  items << 1\n  nil\nend", "2 lost-write"],
    ["def add(items)\n  items << 1\nend\nall = []\nadd(all)\nall", "2 lost-write"],
    ["[{ n: 1 }].each { |row| row[:n] = 2 }", "1 lost-write"],
    ['class A\n  def format(n)\n  end\n  def show\n    format("x")\n  end\nend', "5 hidden-method"],
    ["def f(name: string?)\n  name.upcase\nend", "2 maybe-nil"],
    ["def f(row: { id: int })\n  row[:idd]\nend", "2 unknown-key"],
    ['begin\n  1 - "a"\nrescue\n  0\nend', "2 wrong-operand"],
  ]) {
    assert.deepEqual(summary(check(source)), [expected], source);
    assert.deepEqual(errorsOf(check(source)), []);
  }
  assert.deepEqual(check("def add(items)\n  items << 1\nend\nall = add([])"), []);
});

test("it knows the host's globals, inputs and result type", () => {
  const sandbox = new Sandbox({ globals: { rate: 0.2 } });
  const options = { inputs: { price: "float", note: "string?" }, returns: "float" };
  assert.deepEqual(sandbox.check("price * rate", options), []);
  assert.deepEqual(summary(sandbox.check("price * rat", options)), ["1 unknown-name"]);
  assert.deepEqual(summary(sandbox.check("price.upcase", options)), ["1 unknown-member"]);
  assert.deepEqual(summary(sandbox.check("price.to_s", options)), ["1 wrong-type"]);
});

test("it knows capabilities and their signatures", () => {
  const remove = capability(() => true, { signature: "(table: string, id: int) -> bool" });
  const sandbox = new Sandbox({ capabilities: { notify() {}, db: { remove } } });
  assert.deepEqual(sandbox.check('notify(1, 2)\ndb.remove("t", 1)'), []);
  const source = 'db.remov("t", 1)\ndb.remove("t")\ndb.remove(1, 1)\ndb.remove("t", 1) + 1';
  assert.deepEqual(summary(sandbox.check(source)), [
    "1 unknown-member",
    "2 wrong-arguments",
    "3 wrong-type",
    "4 wrong-operand",
  ]);
});

test("it knows what modules export, and is silent about one that it cannot read", () => {
  const modules = { "fees.vibe": "def fee(n: int)\n  n\nend\nprivate def hidden\nend" };
  const source = 'fees = require("fees")\nfee(1)\nfees.fee("a")\nfees.hidden\nhidden';
  assert.deepEqual(summary(new Sandbox({ modules }).check(source)), [
    "3 wrong-type",
    "4 private-member",
    "5 unknown-name",
  ]);
  assert.deepEqual(summary(new Sandbox({ modules }).check('require("nope")')), ["1 bad-require"]);
  assert.deepEqual(new Sandbox({ modules: async () => "" }).check('require("any")\nanything(1)'), []);
});
