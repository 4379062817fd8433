import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { CapabilityError, capability, Sandbox } from "vibescript-sandbox";
import { endingOf, errorOf, resultOf } from "../support/outcomes.mjs";

const run = (source, capabilities, options) => new Sandbox({ capabilities, ...options }).run(source);
const runAsync = (source, capabilities, options) => new Sandbox({ capabilities, ...options }).runAsync(source);
const list = (...args) => args;

test("keywords arrive as one final object, and a namespace shows only its own functions", () => {
  const db = Object.assign(Object.create({ inherited: list }), {
    secret: "key",
    whoami() {
      return this === db;
    },
  });
  assert.deepEqual(resultOf(run('[list(1, "a", flag: true), list, db.whoami]', { list, db })), [
    [1, "a", { flag: true }],
    [],
    true,
  ]);
  for (const name of ["inherited", "secret", "constructor"])
    assert.equal(endingOf(run(`db.${name}`, { db })), "runtime");
});

test("a run's globals and capabilities go over the sandbox's by top-level name", () => {
  const sandbox = new Sandbox({ globals: { a: 1, b: 2 }, capabilities: { f: () => 1, g: () => 2 } });
  const source = "def all\n  [a, b, f, g]\nend\nall";
  assert.deepEqual(resultOf(sandbox.run(source, { globals: { b: 3 }, capabilities: { g: () => 4 } })), [1, 3, 1, 4]);
  assert.deepEqual(resultOf(sandbox.run(source)), [1, 2, 1, 2]);
});

test("a promise is awaited by the async forms, and is an error that names them in the others", async () => {
  const capabilities = { later: async (n) => n + 1, failing: () => Promise.reject(new Error("no")) };
  assert.equal(resultOf(await runAsync("[1, 2].sum { |n| later(n) }", capabilities)), 5);
  for (const source of ["later(1)", "failing"]) assert.match(errorOf(run(source, capabilities)).message, /runAsync/);
});

test("only a CapabilityError's text reaches the script; the host gets the cause", async () => {
  const secret = new Error("password=hunter2");
  const capabilities = {
    known: () => assert.fail(new CapabilityError("no such row")),
    db: { broken: async () => assert.fail(secret) },
    odd: () => ({ items: [() => {}] }),
  };
  assert.equal(resultOf(run("begin\n  known\nrescue => e\n  e.message\nend", capabilities)), "no such row");
  assert.equal(resultOf(await runAsync("db.broken rescue 1", capabilities)), 1);
  const error = errorOf(await runAsync("\nbegin\n  db.broken\nrescue\n  raise\nend", capabilities));
  assert.deepEqual([error.kind, error.message, error.line, error.cause], ["runtime", "db.broken failed", 3, secret]);
  assert.doesNotMatch(JSON.stringify(error), /hunter2|cause/);
  assert.match(errorOf(run("odd", capabilities)).message, /odd\.items\[0\] is a function/);
});

test("a block runs once per item, and leaving it early closes the iterator before the next call", async () => {
  const log = [];
  function* count(name) {
    try {
      yield* [1, 2, 3];
    } finally {
      log.push(`${name} closed`);
    }
  }
  async function* slowly(name) {
    try {
      yield* [1, 2, 3];
    } finally {
      await sleep(2);
      log.push(`${name} closed`);
    }
  }
  const source = `total = 0
each("a") { |a| each("b") { |b| total += a * b\n break if b == 2 }\n break if a == 2 }
note("between")
(each("c") { raise "stop" }) rescue nil
each("d") { return total }`;
  for (const [each, start] of [
    [count, run],
    [count, runAsync],
    [slowly, runAsync],
  ]) {
    assert.equal(resultOf(await start(source, { each, note: (text) => log.push(text) })), 9);
    assert.deepEqual(log.splice(0), ["b closed", "b closed", "a closed", "between", "c closed", "d closed"]);
  }
  assert.equal(endingOf(run('each("e") { loop { } }', { each: count })), "steps");
  assert.deepEqual(log, ["e closed"]);
  assert.match(errorOf(run('each("f") { }', { each: slowly })).message, /runAsync/);
  assert.match(errorOf(run("each { }", { each: () => 5 })).message, /each takes no block/);
});

test("an endless iterable is bounded by steps", () => {
  function* endless() {
    for (;;) yield 1;
  }
  assert.equal(endingOf(run("endless { }", { endless })), "steps");
});

test("a signature binds and checks the arguments before the handler runs, and checks its result", () => {
  let calls = 0;
  const signature = "(table: string, limit: int = 10, *rest, where: {}, order: string:) -> array";
  const find = capability((...args) => ++calls && args, { signature });
  assert.deepEqual(resultOf(run('find("t", order: "id")', { find })), ["t", 10, { where: {}, order: "id" }]);
  assert.deepEqual(resultOf(run('find("t", 1, 2, order: "id")', { find })), ["t", 1, 2, { where: {}, order: "id" }]);
  assert.deepEqual(resultOf(run('find(limit: 3, table: "t", order: "id")', { find })).slice(0, 2), ["t", 3]);
  const one = capability(() => ++calls, { signature: "(a)" });
  const wrong = [
    ['find(1, order: "id")', /`table` of find: expected string/],
    ['find("t")', /needs the argument `order`/],
    ['find("t", order: "id", wher: 1)', /did you mean `where:`/],
    ["one(1, 2)", /at most 1 argument, but was given 2/],
  ];
  for (const [source, message] of wrong) {
    const outcome = run(source, { find, one });
    assert.match(errorOf(outcome).message, message);
    assert.deepEqual([calls, outcome.usage.hostCalls], [3, 0]);
  }
  assert.equal(resultOf(run("rate / 2", { rate: capability(() => 7, { signature: "() -> float" }) })), 3.5);
  const each = capability(() => [1, "2"], { signature: "() -> array<int>" });
  assert.match(errorOf(run("each { }", { each })).message, /result of each: expected int/);
});

test("ask without approve is denied, and nothing gets past a denial", async () => {
  const reached = [];
  const capabilities = (permission) => ({
    remove: capability(() => reached.push("remove"), { permission }),
    note: () => reached.push("note"),
  });
  const escapes = [
    "begin\n  remove\nrescue RuntimeError\n  note\nend",
    "begin\n  remove\nensure\n  note\nend",
    "begin\n  remove\nrescue RuntimeError\n  retry\nend",
    "def f\n  remove\nensure\n  return note\nend\nf",
    "[1].each { remove rescue note }\nnote",
  ];
  const refusals = [
    ["ask", undefined],
    ["ask", () => false],
    ["ask", () => "true"],
    ["ask", () => 1],
    ["ask", () => assert.fail("the approver is down")],
    ["deny", () => true],
  ];
  for (const [permission, approve] of refusals) {
    for (const source of escapes) {
      for (const start of [run, runAsync]) {
        const outcome = await start(source, capabilities(permission), { approve });
        assert.deepEqual([endingOf(outcome), outcome.usage.hostCalls], ["denied", 0]);
      }
    }
  }
  assert.match(errorOf(run(escapes[0], capabilities("ask"), { approve: async () => true })).message, /runAsync/);
  assert.deepEqual(reached, []);
});

test("the approver sees the handler's arguments and cannot alter them; onCall hears each fate", async () => {
  const [asked, audited] = [[], []];
  const capabilities = {
    db: {
      remove: capability(({ id }, table, options) => [id, table, options], {
        permission: "ask",
        context: true,
        cost: 5,
      }),
    },
    broken: () => assert.fail(),
  };
  async function approve(call) {
    asked.push(structuredClone(call));
    call.args[1].force = "altered";
    return call.args[0] === "logs";
  }
  const source = 'p db.remove("logs", force: 1.0)\nbroken rescue nil\ndb.remove("users", force: true)';
  const outcome = await runAsync(source, capabilities, { approve, onCall: (call) => audited.push(call) });
  assert.deepEqual(asked[0], {
    id: asked[0].id,
    name: "db.remove",
    args: ["logs", { force: 1 }],
    display: 'db.remove("logs", force: 1.0)',
  });
  assert.equal(outcome.output, `["${asked[0].id}", "logs", {force: 1}]\n`);
  assert.deepEqual(
    audited.map(({ name, status }) => `${name} ${status}`),
    ["db.remove ok", "broken error", "db.remove denied"],
  );
  assert.deepEqual(audited[2], { ...asked[1], status: "denied" });
  assert.equal(new Set(audited.map(({ id }) => id)).size, 3);
  assert.deepEqual([errorOf(outcome).line, outcome.usage.hostCalls, outcome.usage.cost], [3, 2, 5]);
});

test("a capability may call into its own sandbox, 16 levels deep", async () => {
  for (const method of ["run", "runAsync"]) {
    const unwrap = ({ ok, value, error }) => (ok ? value : error.quota);
    const deeper = (n) => {
      const outcome = sandbox[method](`${n} == 0 ? "bottom" : deeper(${n - 1})`);
      return outcome.then?.(unwrap) ?? unwrap(outcome);
    };
    const sandbox = new Sandbox({ capabilities: { deeper }, maxConcurrentRuns: 1 });
    assert.equal(await deeper(16), "bottom");
    assert.equal(await deeper(17), "recursion");
  }
});

test("an exception from one of the host's own callbacks is passed on, and the sandbox still works", () => {
  const mine = new Error("mine");
  const fail = () => assert.fail(mine);
  const sandbox = new Sandbox({ capabilities: { list } });
  for (const option of ["onOutput", "onCall", "now", "interrupt"]) {
    assert.throws(() => sandbox.run("puts 1\nlist\nTime.now", { [option]: fail }), mine);
  }
  assert.throws(() => sandbox.run("Time.now", { now: () => sandbox.run("1").value }), /must not use a sandbox/);
  assert.equal(resultOf(sandbox.run("1")), 1);
});

test("one declaration feeds describe and check", () => {
  const remove = capability(list, {
    signature: "(id: int) -> bool",
    description: "Deletes one row.",
    permission: "ask",
    cost: 5,
  });
  const modules = { "fees.vibe": 'require("base")\ndef fee\n  1\nend', "base.vibe": "def base\n  1\nend" };
  const sandbox = new Sandbox({ globals: { user: "ann" }, capabilities: { db: { remove }, list }, modules });
  assert.equal(
    sandbox.describe(),
    "user: string\n\n# Deletes one row.\n# Needs approval. Costs 5.\ndef db.remove(id: int) -> bool\n\ndef list(...)",
  );
  const source = 'require("fees")\ndb.remove(qty + fee + base)\ndb.remove(user)\ndb.remov(1)\nnope';
  assert.deepEqual(
    sandbox.check(source, { inputs: { qty: "int" } }).map(({ line }) => line),
    [3, 4, 5],
  );
  assert.equal(new Sandbox({ maxSourceBytes: 1 }).check("1 + 1")[0].code, "source-too-large");
});
