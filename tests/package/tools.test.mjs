// `vibescript-sandbox/tools`, through the built package.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { capability, Sandbox } from "vibescript-sandbox";
import { complete, format, hover, isIncomplete } from "vibescript-sandbox/tools";
import { readCases } from "../support/cases.mjs";

/** Asks at the place that `‸` marks. */
const at = (ask, marked, host) => ask(marked.replace("‸", ""), marked.indexOf("‸"), host);
const labels = (marked, host) => at(complete, marked, host).items.map(({ label }) => label);

test("formatting is idempotent and leaves the outcome of every conformance case unchanged", () => {
  for (const file of readdirSync(new URL("../conformance", import.meta.url))) {
    for (const { source, modules, result, output = "", error } of readCases(`conformance/${file}`)) {
      const formatted = format(source);
      assert.equal(formatted.ok, error?.type !== "CompileError", source);
      if (!formatted.ok) continue;
      assert.deepEqual(format(formatted.text), formatted);
      const outcome = new Sandbox({ stepQuota: 20_000_000, modules }).run(formatted.text, { as: "display" });
      const found = [outcome.value, outcome.output, outcome.error?.type, error?.line && outcome.error?.line];
      assert.deepEqual(found, [result, output, error?.type, error?.line], source);
    }
  }
});

test("formatting indents, and returns a syntax error with its place", () => {
  assert.deepEqual(format("if x  \n1 # one\n    end"), { ok: true, text: "if x\n  1 # one\nend\n" });
  const { ok, error } = format("1\nx = )");
  assert.deepEqual([ok, error.severity, error.line, error.column], [false, "error", 2, 5]);
});

test("completion offers the members of what is known, in half-typed source", () => {
  assert.deepEqual(labels('"a".upc‸'), ["upcase", "upcase!"]);
  for (const marked of [
    "def f(name: string)\n  name.‸\nend",
    "def f(name: string)\n  puts(name.‸",
    'def f(name: string)\n  "hi #{name.‸',
    "def f(names: array<string>)\n  names.map { |name| [name.‸\nend",
    "x = true ? later.‸\ndef later -> string\n  1\nend",
  ]) {
    assert.ok(labels(marked).includes("upcase") && !labels(marked).includes("push"), marked);
  }
});

test("completion offers what is in sight, and only that", () => {
  assert.deepEqual(labels("tot_top = 1\ndef tot_f(tot_a)\n  [1].each { |tot_b| }\n  tot‸\nend"), ["tot_a", "tot_f"]);
  assert.deepEqual(labels("enum E\n  Open\n  Shut\nend\nE::‸"), ["Open", "Shut"]);
  assert.deepEqual(labels("class A\n  property size\n  def f\n    @sum = 1\n    @s‸\n  end\nend"), ["size", "sum"]);
  assert.deepEqual(labels("class A\n  def ox\n  end\n  private def oy\n  end\nend\nA.new.o‸"), ["ox"]);
  assert.deepEqual(labels("def f(n: fl‸)\nend"), ["float"]);
  for (const marked of ["# pu‸", '"pu‸"', "1‸"]) assert.deepEqual(labels(marked), [], marked);
});

test("completion and hover know the host", () => {
  const find = capability(() => null, { signature: "(id: int) -> string", description: "Finds a row." });
  const host = {
    sandbox: new Sandbox({ capabilities: { db: { find } } }),
    inputs: { row: "{ qty: int }" },
    variables: ["rows"],
  };
  assert.deepEqual(labels("row‸", host), ["row", "rows"]);
  assert.deepEqual(labels("row.q‸", host), ["qty"]);
  const item = { label: "find", kind: "method", detail: "db.find(id: int) -> string", documentation: "Finds a row." };
  assert.deepEqual(at(complete, '"😀"; db.fi‸', host), { from: 9, items: [item] });
  assert.equal(at(hover, "db.fi‸nd(1)", host).documentation, "Finds a row.");
});

test("hover describes builtins, functions and variables", () => {
  const { from, to, signature, documentation } = at(hover, '"😀".upc‸ase');
  assert.deepEqual([from, to], [5, 11]);
  assert.match(signature, /^upcase.*-> string$/);
  assert.match(documentation, /# =>/);
  const own = at(hover, "# Adds tax.\ndef gross(net: int) -> int\n  net\nend\ngro‸ss(1)");
  assert.deepEqual([own.signature, own.documentation], ["gross(net: int) -> int", "Adds tax."]);
  assert.equal(at(hover, "ids = [1]\ni‸ds").signature, "ids: array<int>");
  assert.equal(at(hover, "1 ‸+ 2"), undefined);
});

test("completion and hover answer at every offset of every prefix", () => {
  const source = 'class A\n  def f(é: array<int>)\n    é.map { "#{it.abs}😀" }\n  end\nend\nA.new.f [1]';
  for (let end = 0; end <= source.length; end++) {
    for (let offset = 0; offset <= end; offset += 3) {
      assert.ok(complete(source.slice(0, end), offset).from <= offset);
      assert.ok((hover(source.slice(0, end), offset)?.to ?? 0) <= end);
    }
  }
});

test("unfinished source is told from wrong source", () => {
  assert.deepEqual(["def f", "[1,", '"a', "1", "end", ""].map(isIncomplete), [true, true, true, false, false, false]);
});

test("the host's own mistakes throw", () => {
  assert.throws(() => format(undefined), TypeError);
  assert.throws(() => complete("a", 2), RangeError);
});
