// Sorts against JavaScript's, which is stable, and set operations against its Set.
import assert from "node:assert/strict";
import { test } from "node:test";
import { evaluate } from "../support/evaluate.mjs";
import { seeded } from "../support/seeded.mjs";

const SIZES = [0, 1, 2, 3, 7, 24, 25, 64, 100, 257, 3000];

const plainly = (a, b) => Number(a > b) - Number(a < b);
const byBytes = (a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b));
const word = ({ below, pick, times }, longest) => times(below(longest), () => pick([..."ab\0é🦊"])).join("");

/** Kinds of key, which take different routes through the sort: how to make one, and how two compare. */
const KEYS = {
  "few ints": [({ below }) => below(5) - 2, plainly],
  "wide ints": [({ below }) => (BigInt(below(2 ** 31) - 2 ** 30) << 31n) + BigInt(below(3)), plainly],
  "big ints": [({ below }) => BigInt(below(40) - 20) << BigInt(below(90)), plainly],
  "ints and floats": [({ below, pick }) => pick([-1, 1]) * (1 + below(30)) * pick([0.25, 1, 1e-60, 1e200]), plainly],
  "short strings": [(random) => word(random, 4), byBytes],
  "long strings": [(random) => word(random, 20), byBytes],
  "strings with a common start": [(random) => `${"2024-05-06 ".repeat(4)}${word(random, 5)}`, byBytes],
  pairs: [(random) => [random.below(4), word(random, 3)], (a, b) => plainly(a[0], b[0]) || byBytes(a[1], b[1])],
};

for (const [name, [make, compare]] of Object.entries(KEYS)) {
  test(`sorting ${name} is stable`, () => {
    const random = seeded(name.length);
    for (const size of SIZES) {
      const keys = random.times(size, () => make(random));
      const sorted = [...keys.keys()].sort((a, b) => compare(keys[a], keys[b]));
      const lastKey = keys[sorted.at(-1)];
      const source = `
        positions = (0...keys.size).to_a
        by_key = positions.sort_by { |i| keys[i] }
        {
          by_key:,
          by_block: positions.sort { |i, j| keys[i] <=> keys[j] },
          plain: keys.sort == by_key.map { |i| keys[i] },
          least: positions.min_by { |i| keys[i] },
          most: positions.max_by { |i| keys[i] },
        }`;
      assert.deepEqual(evaluate(source, { keys }), {
        by_key: sorted,
        by_block: sorted,
        plain: true,
        least: sorted[0] ?? null,
        most: sorted.find((position) => compare(keys[position], lastKey) === 0) ?? null,
      });
    }
  });
}

test("a comparator that answers at random loses nothing, and is asked no more than a merge sort asks", () => {
  const { pick, times } = seeded(3);
  for (const size of SIZES) {
    const items = times(size, (index) => index);
    const answers = times(997, () => pick([-1, 0, 1, 0.5, Number.NaN]));
    const source = "asked = 0; sorted = items.sort { |a, b| asked += 1; answers[asked % 997] }; [sorted, asked]";
    const [sorted, asked] = evaluate(source, { items, answers });
    assert.deepEqual(sorted.toSorted(plainly), items);
    assert.ok(asked <= size * Math.ceil(Math.log2(size + 1)), `${asked} questions for ${size} items`);
  }
});

test("a comparator that writes to the array being sorted does not disturb the sort", () => {
  const source = "items = [3, 1, 2]; [items.sort { |a, b| items.clear; a <=> b }, items]";
  assert.deepEqual(evaluate(source), [[1, 2, 3], []]);
});

test("set operations keep the first of each value, in order", () => {
  const random = seeded(4);
  const element = (depth) =>
    random.pick([
      () => random.below(20),
      () => word(random, 4),
      () => random.pick([null, true, false, 0.5]),
      () => (depth > 0 ? random.times(random.below(3), () => element(depth - 1)) : []),
      () => (depth > 0 ? { [random.pick(["a", "a long key"])]: element(depth - 1) } : {}),
    ])();
  const texts = (values) => values.map((value) => JSON.stringify(value));
  for (const size of SIZES) {
    const [a, b] = random.times(2, () => random.times(size, () => element(2)));
    const inB = new Set(texts(b));
    assert.deepEqual(evaluate("[a.uniq, a.union(b), a - b, a & b]", { a, b }).map(texts), [
      [...new Set(texts(a))],
      [...new Set(texts([...a, ...b]))],
      texts(a).filter((text) => !inB.has(text)),
      [...new Set(texts(a))].filter((text) => inB.has(text)),
    ]);
  }
});
