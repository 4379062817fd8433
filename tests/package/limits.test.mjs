import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { capability, configure, profileByName, profileNames, profiles, Sandbox, Unlimited } from "vibescript-sandbox";
import { compiled, endingOf, errorOf, resultOf } from "../support/outcomes.mjs";

const MIB = 1 << 20;
const quotasOf = ({ limits }) => [limits.stepQuota, limits.memoryQuotaBytes, limits.recursionLimit];

test("the ladder ascends, is frozen, and is found in any letter case", () => {
  assert.deepEqual(profileNames(), ["low", "medium", "high", "xhigh"]);
  assert.deepEqual(profiles.low, { stepQuota: 1_000_000, memoryQuotaBytes: 16 * MIB, recursionLimit: 256 });
  assert.ok(Object.isFrozen(profiles) && Object.isFrozen(profiles.high));
  assert.equal(profileByName("XHigh"), profiles.xhigh);
  assert.equal(profileByName("constructor"), undefined);
});

test("a quota comes from its option, else the profile; 0 is low's, and Unlimited lifts it", () => {
  assert.deepEqual(quotasOf(new Sandbox()), [1_000_000, 16 * MIB, 256]);
  assert.deepEqual(quotasOf(new Sandbox("Medium")), [20_000_000, 128 * MIB, 1000]);
  const mixed = new Sandbox({ profile: "high", stepQuota: Unlimited, memoryQuotaBytes: 0, recursionLimit: Unlimited });
  assert.deepEqual(quotasOf(mixed), [Infinity, 16 * MIB, 1_000_000]);
  assert.equal(new Sandbox("xhigh").limits.maxHostCalls, 10_000);
});

test("the host's mistakes throw, naming the option", () => {
  const mistakes = [
    ["huge", RangeError, /low, medium, high, xhigh/],
    [{ stepQuotas: 1 }, TypeError, /"stepQuotas".*stepQuota,/],
    [{ stepQuota: -1 }, RangeError, /stepQuota/],
    [{ stepQuota: 1.5 }, RangeError, /stepQuota/],
    [{ memoryQuotaBytes: NaN }, RangeError, /memoryQuotaBytes/],
    [{ maxHostCalls: "5" }, TypeError, /maxHostCalls/],
    [{ recursionLimit: 1_000_001 }, RangeError, /recursionLimit/],
    [{ timeoutMs: 0 }, RangeError, /timeoutMs/],
    [{ maxConcurrentRuns: 0 }, RangeError, /maxConcurrentRuns/],
    [{ timeZone: "Mars/Olympus" }, TypeError, /timeZone/],
    [{ now: new Date(NaN) }, TypeError, /now/],
    [{ modules: { "a.vibe": 1 } }, TypeError, /modules\.a\.vibe/],
    [{ capabilities: { puts() {} } }, TypeError, /capabilities\.puts/],
    [{ capabilities: { f: capability(() => {}, { signature: "(a: " }) } }, TypeError, /capabilities\.f/],
    [null, TypeError, /options/],
  ];
  for (const [options, { name }, message] of mistakes) assert.throws(() => new Sandbox(options), { name, message });
  const sandbox = new Sandbox();
  assert.throws(() => sandbox.run(7), /source/);
  assert.throws(() => sandbox.run("1", { as: "json" }), /as must be/);
  assert.throws(() => sandbox.run("1", { globals: { format: "csv" } }), /globals\.format collides/);
  assert.throws(() => sandbox.compile("1", { inputs: { qty: "array<" } }), /inputs\.qty/);
});

test("each limit ends the run with its quota, the limit and the option's name; the sandbox still works", () => {
  const capabilities = { ping: capability(() => 1, { cost: 2 }) };
  const cases = [
    ["steps", { stepQuota: 1_000_000 }, "loop { }", /^step quota exceeded/],
    ["memory", { memoryQuotaBytes: 16 * MIB }, 's = "x"\nloop { s += s }', /^memory quota exceeded/],
    ["recursion", { recursionLimit: 256 }, "def f\n  f\nend\nf", /^recursion depth exceeded/],
    ["time", { timeoutMs: 20, stepQuota: Unlimited }, "loop { }"],
    ["source", { maxSourceBytes: 9 }, '"ééééé"'],
    ["output", { maxOutputBytes: 10 }, 'loop { print "abcd" }'],
    ["result", { memoryQuotaBytes: MIB }, "a = [1]\n40.times { a = [a, a] }\na"],
    ["result", { memoryQuotaBytes: MIB }, "a = [1]\n40.times { a = [a, a] }\nping(a)"],
    ["hostCalls", { maxHostCalls: 3 }, "loop { ping }"],
    ["cost", { maxCost: 5 }, "loop { ping }"],
  ];
  for (const [quota, options, source, start = /./] of cases) {
    const sandbox = new Sandbox({ ...options, capabilities });
    const [[option, limit]] = Object.entries(options);
    const error = errorOf(sandbox.run(source));
    assert.deepEqual([error.kind, error.type, error.quota, error.limit], ["quota", "LimitError", quota, limit]);
    assert.match(error.message, start);
    assert.ok(error.message.includes(option), error.message);
    assert.deepEqual(JSON.parse(JSON.stringify(error)), error);
    if (quota !== "time") assert.equal(resultOf(sandbox.run("6 * 7")), 42);
  }
});

test("what came before a limit is kept and counted", () => {
  const printed = new Sandbox({ maxOutputBytes: 10 }).run('loop { print "abcd" }');
  assert.equal(printed.output, "abcdabcd");
  const capabilities = { ping: capability(() => 1, { cost: 0.1 }) };
  const { usage } = new Sandbox({ maxCost: 0.3, capabilities }).run("loop { ping }");
  assert.equal(usage.hostCalls, 3);
  assert.equal(endingOf(new Sandbox({ maxHostCalls: 0, capabilities }).run("ping")), "hostCalls");
});

test("a script's own LimitError is a runtime error, and long messages and traces are cut", () => {
  assert.equal(endingOf(new Sandbox().run('raise LimitError, "mine"')), "runtime");
  const source = 'def f(n)\n  raise "x" * 1_000_000 if n == 0\n  f(n - 1)\nend\nf(200)';
  const error = errorOf(new Sandbox().run(source, { filename: "deep.vibe" }));
  assert.ok(JSON.stringify(error).length < 8192);
  assert.deepEqual([error.file, error.line, error.frames[0].function], ["deep.vibe", 2, "f"]);
  assert.equal(error.frames.at(-1).line, 5);
});

test("inputs count against memory while they are copied", () => {
  const script = compiled(new Sandbox({ memoryQuotaBytes: MIB }), "def size(x)\n  x.size\nend");
  let doubled = [1];
  for (let level = 0; level < 60; level++) doubled = [doubled, doubled];
  for (const input of ["x".repeat(1.5 * MIB), "x".repeat(50 * MIB), new Array(2 ** 32 - 1), doubled]) {
    assert.equal(endingOf(script.call("size", [input])), "memory");
  }
  assert.equal(resultOf(script.call("size", ["x".repeat(0.9 * MIB)])), Math.floor(0.9 * MIB));
});

test("an evicted script is compiled again unnoticed, at the same cost", () => {
  for (const options of [{ maxCacheEntries: 0 }, { maxCacheEntries: 2 }, { maxCacheBytes: 0 }]) {
    const sandbox = new Sandbox(options);
    const scripts = Array.from({ length: 9 }, (_, n) =>
      compiled(sandbox, `def f\n  ${n} # ${Object.values(options)}\nend`),
    );
    const [first, second] = [1, 2].map(() => scripts.map((script) => script.call("f")));
    assert.deepEqual(first.map(resultOf), [0, 1, 2, 3, 4, 5, 6, 7, 8]);
    assert.deepEqual(second, first);
  }
  const script = compiled(new Sandbox({ capabilities: { seven: () => 7 } }), "seven");
  for (let stepQuota = 1000; stepQuota < 6000; stepQuota++) new Sandbox({ stepQuota }).run(`${stepQuota}`);
  assert.equal(resultOf(script.run()), 7);
});

test("when all runs together hold too much, the one holding the most ends", async (t) => {
  configure({ maxTotalMemoryBytes: 12 * MIB });
  t.after(() => configure({ maxTotalMemoryBytes: Unlimited }));
  let release;
  const gate = new Promise((resolve) => {
    release = resolve;
  });
  const sandbox = new Sandbox({ capabilities: { wait: () => gate } });
  const holding = (megabytes) => `s = "x" * ${megabytes * MIB}\nwait\ns.size / ${MIB}`;
  const [large, small] = [8, 2].map((megabytes) => sandbox.runAsync(holding(megabytes)));
  await new Promise((resolve) => setTimeout(resolve, 20));
  assert.equal(endingOf(sandbox.run(`"x" * ${9 * MIB}`)), "memory");
  const newcomer = sandbox.runAsync(holding(4));
  const error = errorOf(await large);
  assert.deepEqual([error.quota, error.limit, error.line], ["memory", 12 * MIB, 2]);
  assert.match(error.message, /^memory quota exceeded: maxTotalMemoryBytes/);
  release();
  assert.deepEqual([resultOf(await small), resultOf(await newcomer)], [2, 4]);
});

const ceilings = {
  stepQuota: 1000,
  memoryQuotaBytes: MIB,
  timeoutMs: 5000,
  maxSourceBytes: 1000,
  maxOutputBytes: 0,
  maxHostCalls: 0,
  maxCacheBytes: 0,
  maxCacheEntries: 0,
  maxQueuedRuns: 0,
};

test("Sandbox.strict names every missing ceiling at once", () => {
  const names = Object.keys(ceilings);
  assert.throws(() => Sandbox.strict({}), { name: "TypeError", missing: names, message: new RegExp(names.join(", ")) });
  assert.throws(() => Sandbox.strict({ ...ceilings, stepQuota: 0 }), { missing: ["stepQuota"] });
  assert.throws(() => Sandbox.strict({ ...ceilings, timeoutMs: Unlimited }), /Unlimited for timeoutMs/);
  assert.throws(() => Sandbox.strict({ ...ceilings, profile: "low" }), /no profile/);
  assert.equal(resultOf(Sandbox.strict(ceilings).run("1 + 1")), 2);
});

test("the published types accept the API's uses, and refuse a strict sandbox that omits a ceiling", () => {
  const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
  execFileSync(path("../../node_modules/.bin/tsc"), ["-p", path("fixtures")], { stdio: "inherit" });
});
