// Ints against JavaScript's BigInt, around every size at which their form changes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { evaluate } from "../support/evaluate.mjs";
import { seeded } from "../support/seeded.mjs";

const BOUNDARY_BITS = [0, 1, 7, 15, 31, 32, 52, 53, 61, 62, 63, 64, 65, 127, 128, 200, 1023, 1024, 2500, 9000];

function randomInt({ below, pick, times }) {
  const bits = pick(BOUNDARY_BITS);
  const noise = times(Math.ceil(bits / 16), () => BigInt(below(1 << 16))).reduce(
    (int, part) => (int << 16n) | part,
    0n,
  );
  const size = below(2) ? (1n << BigInt(bits)) + BigInt(below(5) - 2) : BigInt.asUintN(bits, noise);
  return below(2) ? size : -size;
}

const modulo = (a, b) => ((a % b) + b) % b;
const quotient = (a, b) => (a - modulo(a, b)) / b;
const order = (a, b) => Number(a > b) - Number(a < b);
const abs = (a) => (a < 0n ? -a : a);

/** Each expression of `a` and `b`, which is never zero, and what it must give. */
const LAWS = {
  "a + b": (a, b) => a + b,
  "a - b": (a, b) => a - b,
  "a * b": (a, b) => a * b,
  "a / b": quotient,
  "a % b": modulo,
  "-a": (a) => -a,
  "a + 1": (a) => a + 1n,
  "a - 1": (a) => a - 1n,
  "a * -1": (a) => -a,
  "a / -1": (a) => -a,
  "a / 2": (a) => quotient(a, 2n),
  "a % 7": (a) => modulo(a, 7n),
  "a ** 3": (a) => a ** 3n,
  "a <=> b": order,
  "a < b": (a, b) => a < b,
  "a >= b": (a, b) => a >= b,
  "a + b - b == a": () => true,
  "a.abs": abs,
  "a.odd?": (a) => a % 2n !== 0n,
  "a.remainder(b)": (a, b) => a % b,
  "a.divmod(b).join(',')": (a, b) => `${quotient(a, b)},${modulo(a, b)}`,
  "a.floor(-3)": (a) => a - modulo(a, 1000n),
  "a.ceil(-20)": (a) => a + modulo(-a, 10n ** 20n),
  "a.round(-1)": (a) => ((a + (a < 0n ? -5n : 5n)) / 10n) * 10n,
  "[a, b, a].sum": (a, b) => 2n * a + b,
  "[a, b].max": (a, b) => [a, b][Number(b > a)],
  "[a, b, a + 0].uniq.size": (a, b) => (a === b ? 1 : 2),
  "to_int(a.to_s)": (a) => a,
  "a <=> a.to_f": (a) => order(a, Number(a)),
  "a.to_f.finite? && a.to_f.to_i": (a) => Number.isFinite(Number(a)) && BigInt(Number(a)),
};

const RESULTS = `[${Object.keys(LAWS).map((law) => `(${law}).to_s`)}]`;
const byLaw = (results) => Object.fromEntries(Object.keys(LAWS).map((law, index) => [law, results[index]]));

function checkLaws([a, b], results) {
  const expected = Object.values(LAWS).map((law) => String(law(a, b)));
  assert.deepEqual({ a, b, ...byLaw(results) }, { a, b, ...byLaw(expected) });
}

const randomPairs = (random, count) => random.times(count, () => [randomInt(random), randomInt(random) || 1n]);

test("arithmetic on ints from the host agrees with BigInt", () => {
  const pairs = randomPairs(seeded(1), 1500);
  const results = evaluate(`pairs.map { |a, b| ${RESULTS} }`, { pairs });
  for (const [index, pair] of pairs.entries()) checkLaws(pair, results[index]);
});

test("arithmetic on literals, which the compiler may specialize, agrees with BigInt", () => {
  for (const [a, b] of randomPairs(seeded(2), 300)) {
    checkLaws([a, b], evaluate(`def laws\n  a = ${a}\n  b = ${b}\n  ${RESULTS}\nend\nlaws`));
  }
});

test("a running total grows into a big int and comes back", () => {
  const source = "n = 1; 200.times { n = n * 3 + 1 }; top = n; 200.times { n = (n - 1) / 3 }; [top, n]";
  assert.deepEqual(evaluate(source), [(3n ** 201n - 1n) / 2n, 1]);
});

test("an int just past a tie between two floats rounds up, however far away the deciding bit is", () => {
  const tie = (1n << 300n) + (1n << 247n);
  const ints = [tie, ...Array.from({ length: 247 }, (_, bit) => tie + (1n << BigInt(bit)))];
  assert.deepEqual(evaluate("ints.map { |int| int.to_f }", { ints }), ints.map(Number));
});
