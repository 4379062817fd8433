// Compiled scripts, declared inputs and results, batches, sessions and modules.
import assert from "node:assert/strict";
import { test } from "node:test";
import { CapabilityError, capability, Sandbox } from "vibescript-sandbox";
import { compiled, endingOf, errorOf, resultOf } from "../support/outcomes.mjs";

const sandbox = new Sandbox();
const rowEndings = ({ rows }) => rows.map((row) => (row.ok ? row.value : endingOf(row)));

test("a compile error has its place and a code frame", () => {
  const { error } = sandbox.compile('x = 1\n"😀" + )', { filename: "rule.vibe" });
  assert.deepEqual(
    [error.kind, error.type, error.file, error.line, error.column],
    ["compile", "CompileError", "rule.vibe", 2, 8],
  );
  assert.match(error.codeFrame, /\^/);
  assert.deepEqual(sandbox.run('x = 1\n"😀" + )', { filename: "rule.vibe" }).error, error);
});

test("call runs class bodies but no other statement, from fresh state each time", async () => {
  const source = `puts "top level"
class Counter
  @@count = 10
  def self.bump(by)
    @@count += by
  end
end
def bump(by: int, times: 1) -> int
  Counter.bump(by * times)
end`;
  const script = compiled(sandbox, source);
  assert.deepEqual(
    script.functions.map(({ name }) => name),
    ["bump"],
  );
  assert.match(script.functions[0].signature, /\(by: int, times: 1\) -> int/);
  assert.deepEqual([script.hasStatements, compiled(sandbox, "def f\nend").hasStatements], [true, false]);
  const outcome = script.call("bump", [2], { keywords: { times: 3 } });
  assert.deepEqual([outcome.value, outcome.output], [16, ""]);
  assert.deepEqual(await script.callAsync("bump", [2], { keywords: { times: 3 } }), outcome);
  assert.equal(errorOf(script.call("bump")).type, "ArgumentError");
  assert.match(errorOf(script.call("bmup", [1])).message, /bmup/);
  assert.match(errorOf(script.call("bump", [1], { returns: "string" })).message, /expected string/);
});

test("as gives the display or the text form, without changing usage", () => {
  const [plain, display, text] = [undefined, "display", "text"].map((as) => sandbox.run('"a" * 3000', { as }));
  assert.deepEqual([display.value, text.value], [`"${plain.value}"`, plain.value]);
  assert.deepEqual([display.usage, text.usage], [plain.usage, plain.usage]);
  assert.deepEqual(
    ["display", "text"].map((as) => resultOf(sandbox.run("nil", { as }))),
    ["nil", null],
  );
  assert.equal(endingOf(sandbox.run("a = [1]\n60.times { a = [a, a] }\na", { as: "display" })), "result");
});

test("inputs and returns are enforced on each run", () => {
  const inputs = { format: "string", qty: "int?", tier: "Tier" };
  const script = compiled(sandbox, "enum Tier\n  Gold\nend\nqty ? format * qty : tier", {
    inputs: { ...inputs, tier: "Tier?" },
    returns: "string",
  });
  const run = (globals) => script.run({ globals });
  assert.equal(resultOf(run({ format: "ab", qty: 2 })), "abab");
  assert.match(errorOf(run({ format: "ab" })).message, /result: expected string/);
  assert.match(errorOf(run({ format: 5 })).message, /input `format`: expected string/);
  assert.match(errorOf(run({})).message, /input `format` is missing/);
});

test("the clock, the seed and the zone are the host's", () => {
  const source = "[now, Time.now.localtime.hour, rand(1_000_000_000), random_id]";
  const options = { now: new Date("2030-01-02T03:04:05Z"), seed: 1, timeZone: "Asia/Tokyo" };
  const first = resultOf(new Sandbox(options).run(source));
  assert.deepEqual(first.slice(0, 2), ["2030-01-02T03:04:05Z", 12]);
  assert.deepEqual(resultOf(sandbox.run(source, options)), first);
  assert.notDeepEqual(resultOf(sandbox.run(source, { ...options, seed: 2 })), first);
  assert.notEqual(resultOf(sandbox.run("random_id")), resultOf(sandbox.run("random_id")));
});

test("a row fails alone", async () => {
  const script = compiled(new Sandbox({ globals: { tax: 1 } }), "loop { } if qty == 99\nprice / qty + tax", {
    inputs: { price: "float" },
  });
  const rows = [
    { price: 7, qty: 2 },
    { price: 7 },
    { qty: 1 },
    { price: "7", qty: 1 },
    { price: 1, qty: () => {} },
    null,
    { price: 1, qty: 99 },
    new Map([
      ["price", 1],
      ["qty", 1],
      ["tax", 5],
    ]),
  ];
  const outcome = script.runEach(rows, { rowStepQuota: 500 });
  assert.deepEqual(rowEndings(outcome), [4.5, "runtime", "runtime", "runtime", "runtime", "runtime", "steps", 6]);
  assert.ok(outcome.ok);
  assert.match(outcome.rows[4].error.message, /row\.qty is a function/);
  assert.match(outcome.rows[6].error.message, /^step quota exceeded: rowStepQuota is 500/);
  assert.deepEqual(await script.runEachAsync(rows, { rowStepQuota: 500 }), outcome);
  assert.deepEqual(script.runEach([]).rows, []);
  assert.throws(() => script.runEach([{ price: 1, qty: 1 }, { format: 1 }]), /row\.format collides/);
});

test("each row starts from fresh state, with randomness of its own", () => {
  const source =
    "class Seen\n  @@count ||= 0\n  @@count += n\n  def self.count\n    @@count\n  end\nend\n[Seen.count, random_id]";
  const [first, second] = compiled(sandbox, source)
    .runEach([{ n: 1 }, { n: 2 }], { seed: 1 })
    .rows.map(resultOf);
  assert.deepEqual([first[0], second[0]], [1, 2]);
  assert.notEqual(first[1], second[1]);
});

test("a batch is one run: it keeps the rows finished when a quota ends it, and holds one row at a time", () => {
  const rows = Array.from({ length: 50_000 }, (_, n) => ({ n, note: `row number ${n}` }));
  const whole = compiled(new Sandbox({ memoryQuotaBytes: 1 << 19 }), "n * 2").runEach(rows);
  assert.deepEqual(
    rowEndings(whole),
    rows.map(({ n }) => n * 2),
  );
  const cut = compiled(new Sandbox({ stepQuota: 10_000 }), "n.times { }").runEach(rows, { rowStepQuota: 9000 });
  assert.equal(errorOf(cut).limit, 10_000);
  assert.ok(cut.rows.length > 10 && cut.rows.every(({ ok }) => ok));
  assert.equal(
    endingOf(compiled(new Sandbox({ profile: "high", memoryQuotaBytes: 1 << 20 }), '"x" * 5000').runEach(rows)),
    "result",
  );
});

test("a session keeps variables and definitions, with fresh steps each time", async () => {
  const session = new Sandbox({ stepQuota: 5000, capabilities: { later: async (n) => n } }).session();
  session.run("def double(n: int)\n  n * 2\nend\nxs = [1.0]");
  assert.equal(endingOf(session.run("xs << 2\nloop { }")), "steps");
  assert.equal(endingOf(session.run("xs = (")), "compile");
  assert.equal(errorOf(session.run("nope", { filename: "repl" })).file, "repl");
  const running = session.runAsync("n = later(double(xs.last))");
  assert.throws(() => session.run("1"), /still running/);
  const { value, usage } = await running;
  assert.ok(value === 4 && usage.steps < 100 && usage.hostCalls === 1);
  assert.deepEqual(session.variables(), [
    { name: "xs", display: "[1.0, 2]" },
    { name: "n", display: "4" },
  ]);
  assert.deepEqual(
    session.functions().map(({ name }) => name),
    ["double"],
  );
  session.close();
  assert.equal(endingOf(session.run("xs")), "runtime");
});

test("a session cannot keep a capability that one run was given, or pause", () => {
  const session = new Sandbox({
    capabilities: { act: capability(assert.fail, { permission: "ask" }) },
    approve: () => "defer",
  }).session();
  assert.equal(resultOf(session.run("kept = db\nkept.read", { capabilities: { db: { read: () => 1 } } })), 1);
  for (const source of ["kept.read", "db.read"]) assert.equal(endingOf(session.run(source)), "runtime");
  assert.equal(endingOf(session.run("act")), "denied");
});

test("modules come from an object or a loader, and are cached by source, never by path", async () => {
  const source = 'require("billing/fees").fee';
  const fee = (n) => `def fee\n  ${n}\nend`;
  const base = new Sandbox({ modules: { "billing/fees.vibe": fee(1), "other.vibe": fee(9) } });
  assert.equal(resultOf(base.run(source)), 1);
  assert.equal(resultOf(base.run(source, { modules: { "billing/fees.vibe": fee(2) } })), 2);
  assert.equal(resultOf(base.run('require("other").fee', { modules: () => undefined })), 9);
  const modules = async (path) => (path === "billing/fees.vibe" ? fee(3) : undefined);
  assert.equal(resultOf(await sandbox.runAsync(source, { modules })), 3);

  const messageWith = (modules) => errorOf(sandbox.run(source, { modules })).message;
  assert.match(messageWith(modules), /runAsync/);
  assert.match(messageWith(undefined), /no modules/);
  assert.match(messageWith({}), /billing\/fees\.vibe.*not found/);
  assert.match(
    messageWith(() => assert.fail(new CapabilityError("is not UTF-8"))),
    /is not UTF-8/,
  );
  assert.doesNotMatch(
    messageWith(() => assert.fail("/srv/secret")),
    /secret/,
  );
  assert.equal(
    endingOf(new Sandbox({ maxSourceBytes: 50, modules: () => "#".repeat(51) }).run(`${source} rescue 1`)),
    "source",
  );
});

test("allow and deny lists see normalized names, deny wins, and a run can only narrow them", () => {
  const asked = [];
  const guarded = new Sandbox({
    modules: (path) => asked.push(path) && "",
    moduleAllowList: ["lib/**", "top"],
    moduleDenyList: ["lib/admin/*"],
  });
  const loads = (name, options) => guarded.run(`require("${name}")\n1`, options).ok;
  assert.ok(["top", "lib/a", "lib/deep/b.vibe"].every((name) => loads(name)));
  assert.ok(
    !["other", "lib/admin/x", "lib/Admin/x", "lib/a/../admin/x", "lib/../other", "lib/../../top"].some((name) =>
      loads(name),
    ),
  );
  assert.ok(!loads("other", { moduleAllowList: ["**"] }) && !loads("top", { moduleAllowList: ["lib/**"] }));
  assert.ok(!loads("lib/admin/x", { moduleDenyList: [] }) && !loads("top", { moduleDenyList: ["top"] }));
  assert.deepEqual(asked, ["top.vibe", "lib/a.vibe", "lib/deep/b.vibe"]);
});
