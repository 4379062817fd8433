import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { Duration, float, Money, Sandbox } from "vibescript-sandbox";
import { compiled, endingOf, errorOf, resultOf } from "../support/outcomes.mjs";
import { seeded } from "../support/seeded.mjs";

const sandbox = new Sandbox({ capabilities: { same: (value) => value } });
const script = compiled(
  sandbox,
  `def echo(x)\n  x\nend
def relay(x)\n  same(x)\nend
def halve(x: float, more: array<{ y: float }> = [])\n  [x / 2] + more.map { |h| h[:y] / 2 }\nend`,
);
const echo = (value) => resultOf(script.call("echo", [value]));
const display = (value) => resultOf(script.call("echo", [value], { as: "display" }));
const nested = (depth) => Array.from({ length: depth }).reduce((inner) => [inner], 0);

test("each JavaScript value is the script value of the table", () => {
  const rows = [
    [undefined, "nil", null],
    [7, "7"],
    [-0, "0", 0],
    [2 ** 53 - 1, "9007199254740991"],
    [7n, "7", 7],
    [2n ** 53n, "9007199254740992"],
    [-(10n ** 30n), `-1${"0".repeat(30)}`],
    [float(7), "7.0", 7],
    [float(-0), "-0.0", -0],
    [NaN, "NaN"],
    [-Infinity, "-Infinity"],
    [new Map([["a", 1]]), "{a: 1}", { a: 1 }],
    [Object.assign(Object.create(null), { a: 1 }), "{a: 1}", { a: 1 }],
    [new URL("https://example.com/"), '"https://example.com/"', "https://example.com/"],
    // biome-ignore lint/suspicious/noSparseArray: holes are the point.
    [[1, , 3], "[1, nil, 3]", [1, null, 3]],
  ];
  for (const [given, shown, ...back] of rows) {
    assert.equal(display(given), shown);
    assert.deepEqual(echo(given), back.length > 0 ? back[0] : given);
  }
  const globals = { price: new Money(1250, "usd"), wait: new Duration(90), at: new Date(-1) };
  assert.deepEqual(resultOf(sandbox.run("[price * 2, wait + 1.minute, at + wait, at.year]", { globals })), [
    new Money(2500, "USD"),
    new Duration(150),
    new Date(89_999),
    1969,
  ]);
});

test("symbols, enum members, ranges and instances leave as plain data", () => {
  const source = `enum Status\n  InReview\nend
class Point\n  def initialize(@x, @tags)\n  end\nend
shared = Point.new(1, [:a])
[:sym, Status::InReview, 1...5, (2..), [shared, shared]]`;
  const point = { x: 1, tags: ["a"] };
  assert.deepEqual(resultOf(sandbox.run(source)), [
    "sym",
    "in_review",
    { start: 1, end: 5, exclusive: true },
    { start: 2, end: null, exclusive: false },
    [point, point],
  ]);
  for (const other of ["JSON", "class A\nend\nA", "class A\nend\na = A.new\na.me = [a]\na"]) {
    assert.equal(endingOf(sandbox.run(other)), "runtime", other);
  }
});

test("a whole number becomes a float wherever one is declared", () => {
  assert.deepEqual(resultOf(script.call("halve", [7, [{ y: 3 }]])), [3.5, 1.5]);
  assert.equal(resultOf(sandbox.run("x / 2", { inputs: { x: "float" }, globals: { x: 7 } })), 3.5);
  assert.equal(resultOf(sandbox.run("x / 2", { globals: { x: 7 } })), 3);
});

test("keys that mean something to JavaScript are ordinary own keys", () => {
  const given = JSON.parse('{"__proto__": {"polluted": 1}, "constructor": 2, "toString": 3, "toJSON": 4, "": 5}');
  for (const back of [echo(given), echo([given, given])[1]]) {
    assert.deepEqual(Object.entries(back), Object.entries(given));
    assert.equal(Object.getPrototypeOf(back), Object.prototype);
  }
  assert.equal({}.polluted, undefined);
});

test("objects from another realm are data", () => {
  const foreign = runInNewContext('({ list: [1], map: new Map([["k", 2]]), at: new Date(5) })');
  assert.deepEqual(echo(foreign), { list: [1], map: { k: 2 }, at: new Date(5) });
});

test("what is not data is refused with its path, and the sandbox is unharmed", () => {
  const cycle = { next: [] };
  cycle.next.push(cycle);
  const secret = new Error("secret");
  const refused = [
    [{ run() {} }, "args[0].run is a function"],
    [[1, Symbol("s")], "args[0][1] is a symbol"],
    [{ "a b": new Set() }, 'args[0]["a b"] is an instance of Set'],
    [new Uint8Array(1), "args[0] is an instance of Uint8Array"],
    [new Map([["k", new Map([[1, 2]])]]), "args[0].k is a Map with a key of type number"],
    [{ at: new Date(NaN) }, "args[0].at is an invalid Date"],
    [["\ud83d"], "args[0][0] has a lone surrogate"],
    [{ [`${"k".repeat(70)}\udc00`]: 1 }, "has a lone surrogate"],
    [cycle, "args[0].next[0] contains itself"],
    [nested(100_000), "is nested more than 1000 deep"],
    [{ a: Object.defineProperty({}, "b", { enumerable: true, get: () => assert.fail(secret) }) }, "args[0].a.b threw"],
  ];
  for (const [value, text] of refused) {
    assert.throws(
      () => echo(value),
      (error) => error instanceof TypeError && error.message.includes(text) && error.message.length < 200,
      text,
    );
    assert.deepEqual(echo({ fine: [1] }), { fine: [1] });
  }
});

test("values nest 1,000 deep in both directions", () => {
  assert.equal(JSON.stringify(echo(nested(1000))), JSON.stringify(nested(1000)));
  assert.equal(errorOf(sandbox.run("a = 0\n1001.times { a = [a] }\na")).quota, "result");
});

test("a getter may use a sandbox while it is being read", () => {
  const given = {
    before: "first",
    get inner() {
      return echo({ other: "shape" });
    },
    after: "last",
  };
  assert.deepEqual(echo([given, given]), [{ ...given }, { ...given }]);
});

test("text keeps its byte order mark, and bytes that are not UTF-8 leave as U+FFFD", () => {
  assert.equal(echo("\ufeffa"), "\ufeffa");
  assert.equal(resultOf(sandbox.run('"a\\xFFb"')), "a\ufffdb");
});

test("Money is exact", () => {
  assert.deepEqual(["12.50 USD", "-.5 eur", "7 JPY"].map(Money.parse).map(String), [
    "12.50 USD",
    "-0.50 EUR",
    "7.00 JPY",
  ]);
  assert.equal(JSON.stringify(new Money(-5, "USD")), '"-0.05 USD"');
  assert.deepEqual(echo(new Money(2n ** 63n - 1n, "USD")), new Money(2n ** 63n - 1n, "USD"));
  for (const make of [
    () => new Money(1.5, "USD"),
    () => new Money(2n ** 63n, "USD"),
    () => new Money(1, "US"),
    () => Money.parse("1.234 USD"),
    () => Money.parse(". USD"),
    () => new Duration(0.5),
  ]) {
    assert.throws(make, RangeError);
  }
});

test("any data comes back equal, also through a capability", () => {
  const { below, pick } = seeded(20);
  const text = () => {
    const length = pick([0, 1, 7, 8, 32, 33, 64, 65, 254, 255, 256, 3000]);
    const alphabet = pick([
      ["a", "b"],
      ["a", "é", "€", "😀", "\0"],
    ]);
    return Array.from({ length }, () => pick(alphabet)).join("");
  };
  const leaves = [
    () => pick([null, true, false]),
    () => pick([1, -1]) * 2 ** below(53) - below(2),
    () => BigInt(pick([1, -1])) * (2n ** BigInt(54 + below(200)) - BigInt(below(2))),
    () => (below(1000) + 0.5) * pick([1, -1e-300, 1e300]),
    () => new Date((below(2_000_000) - 1_000_000) * 7_777_777),
    () => new Money(below(2 ** 30) * pick([1, -9999]), "EUR"),
    () => new Duration(below(1000) - 500),
    text,
  ];
  const make = (depth) => {
    const several = (item) => Array.from({ length: below(depth * 4) }, item);
    if (depth === 0 || below(4) === 0) return pick(leaves)();
    if (below(2) === 0) return several(() => make(depth - 1));
    return Object.fromEntries(several(() => [below(8) === 0 ? text() : `key${below(3)}`, make(depth - 1)]));
  };
  for (let round = 0; round < 200; round++) {
    const value = make(4);
    assert.deepEqual(echo(value), value);
    assert.deepEqual(resultOf(script.call("relay", [value])), value);
  }
});
