// No write through one variable shows through another: random programs, against a model that copies everything.
import assert from "node:assert/strict";
import { test } from "node:test";
import { evaluate } from "../support/evaluate.mjs";
import { seeded } from "../support/seeded.mjs";

const NAMES = ["a", "b", "c"];
const KEYS = ["x", "y", "a_longer_key"];
const LARGEST_COPY = 200;

const HELPERS = `
def same(value)
  value
end
def spoil(value)
  value.clear if value.respond_to?(:clear)
  0
end
`;

/** Ways to hand a value on, each of which leaves it as it was. */
const READS = [
  (source) => source,
  (source) => source,
  (source) => `same(${source})`,
  (source) => `${source}.dup`,
  (source) => `[${source}, spoil(${source})][0]`,
  (source) => `${source}.tap { |copy| copy.clear if copy.respond_to?(:clear) }`,
  (source) => `[1].map { ${source} }.first`,
];

/** Each write gives its source text, and does the same to the model's array or hash. */
const ARRAY_WRITES = [
  (at, items, value) => [`${at} << ${value.source}`, items.push(value.data)],
  (at, items, value) => [`${at}.push(${value.source}, 7)`, items.push(value.data, 7)],
  (at, items, value) => [`${at} += [${value.source}]`, items.push(value.data)],
  (at, items, value) => [`${at}.prepend(${value.source})`, items.unshift(value.data)],
  (at, items, value) => [
    `${at}.insert(${items.length >> 1}, ${value.source})`,
    items.splice(items.length >> 1, 0, value.data),
  ],
  (at, items, value) => [`${at}.fill(${value.source}, 0, 1)`, items.splice(0, 1, value.data)],
  (at, items, value) => [`${at}.fill(0, 1) { ${value.source} }`, items.splice(0, 1, value.data)],
  (at, items) => [`${at}.pop`, items.pop()],
  (at, items) => [`${at}.shift`, items.shift()],
  (at, items) => [`${at}.shift(2)`, items.splice(0, 2)],
  (at, items) => [`${at}.delete(7)`, items.splice(0, items.length, ...items.filter((item) => item !== 7))],
  (at, items) => [
    `${at}.keep_if { |item| item != 7 }`,
    items.splice(0, items.length, ...items.filter((item) => item !== 7)),
  ],
  (at, items) => [`${at}.each { |item| ${at} << 1 }`, items.push(...items.map(() => 1))],
  (at, items) => [`${at} = [1, 2].reduce(${at}) { |all, n| all << n }`, items.push(1, 2)],
  (at) => [`[1, 2].reduce(${at}) { |all, n| all << n }`],
  (at) => [`[[1], [2]].sum(${at})`],
  (at) => [`${at}.each { |item| item.clear if item.respond_to?(:clear) }`],
];

const HASH_WRITES = [
  (at, hash, value, key) => [`${at}[:${key}] = ${value.source}`, Object.assign(hash, { [key]: value.data })],
  (at, hash, value, key) => [`${at}.${key} = ${value.source}`, Object.assign(hash, { [key]: value.data })],
  (at, hash, value, key) => [`${at}.store("${key}", ${value.source})`, Object.assign(hash, { [key]: value.data })],
  (at, hash, value, key) => [
    `${at} = ${at}.merge({ ${key}: ${value.source} })`,
    Object.assign(hash, { [key]: value.data }),
  ],
  (at, hash, _, key) => [`${at}.delete(:${key})`, delete hash[key]],
  (at, hash, _, key) => [`${at}.delete_if { |key, _| key == "${key}" }`, delete hash[key]],
  (at, _, value, key) => [`${at}.merge({ ${key}: ${value.source} }) { |_, old, new| new }`],
  (at, _hash, _value, key) => [`${at}.except(:${key})`],
];

/** A program on the variables `prefix + name`, and what they hold at its end. */
function randomProgram({ below, pick, times }, prefix) {
  const model = { a: [1, [2], { x: [3] }], b: { x: { y: [4] }, y: [] }, c: [[]] };
  const opening = [`${prefix}a = [1, [2], { x: [3] }]`, `${prefix}b = { x: { y: [4] }, y: [] }`, `${prefix}c = [[]]`];

  function randomPlace() {
    const name = pick(NAMES);
    const place = { source: prefix + name, owner: model, key: name };
    while (below(3) > 0) {
      const held = place.owner[place.key];
      const key = typeof held === "object" ? pick(Object.keys(held)) : undefined;
      if (key === undefined) break;
      const step = Array.isArray(held) ? `[${key}]` : pick([`[:${key}]`, `["${key}"]`, `.${key}`]);
      Object.assign(place, { source: place.source + step, owner: held, key });
    }
    return place;
  }

  function randomValue() {
    const { source, owner, key } = randomPlace();
    if (below(5) === 0 || JSON.stringify(owner[key]).length > LARGEST_COPY) {
      return structuredClone(
        pick([
          { source: "[7]", data: [7] },
          { source: "{ y: [] }", data: { y: [] } },
        ]),
      );
    }
    return { source: pick(READS)(source), data: structuredClone(owner[key]) };
  }

  function randomStatement() {
    const [{ source, owner, key }, value] = [randomPlace(), randomValue()];
    if (typeof owner[key] !== "object" || below(4) === 0) {
      owner[key] = value.data;
      return `${source} = ${value.source}`;
    }
    return pick(Array.isArray(owner[key]) ? ARRAY_WRITES : HASH_WRITES)(source, owner[key], value, pick(KEYS))[0];
  }

  const wrapped = (statement) => pick([statement, statement, `1.times do\n${statement}\nend`]);
  const result = `[${NAMES.map((name) => prefix + name)}]`;
  const body = [...opening, ...times(25, () => wrapped(randomStatement())), result].join("\n");
  return { body, expected: Object.values(model) };
}

// Running a body twice shows that it has not written to its own literals.
const SETTINGS = {
  locals: ["", (body) => `def run\n${body}\nend\n[run, run]`],
  "top-level variables": [
    "",
    (body) => `results = []\nfor pass in 1..2\nheld = begin\n${body}\nend\nresults << held\nend\nresults`,
  ],
  "instance variables": ["@", (body) => `class Box\ndef run\n${body}\nend\nend\nbox = Box.new\n[box.run, box.run]`],
  "class variables": ["@@", (body) => `class Box\ndef self.run\n${body}\nend\nend\n[Box.run, Box.run]`],
};

for (const [name, [prefix, script]] of Object.entries(SETTINGS)) {
  test(`writes through ${name} reach nothing else`, () => {
    const random = seeded(name.length);
    for (let round = 0; round < 250; round++) {
      const { body, expected } = randomProgram(random, prefix);
      // As text, so that the order of keys counts.
      assert.equal(JSON.stringify(evaluate(HELPERS + script(body))), JSON.stringify([expected, expected]), body);
    }
  });
}

test("a key is found by its text, however it was made, and not by a key that nearly has it", () => {
  for (const length of [1, 7, 8, 9, 16, 17, 24, 63, 64, 65]) {
    for (const others of [0, 20]) {
      const source = `
        keys = (0...${length}).map { |at| "k" * at + "x" + "k" * (${length} - at - 1) }
        outer = { inner: {} }
        ${others}.times { |n| outer[:inner]["other #{n}"] = n }
        keys.each_with_index { |key, at| outer[:inner][key] = at }
        keys.map do |key|
          twin = key.chars.join
          2.times { outer[:inner][twin] += 100; outer[:inner][twin.to_sym] += 100 }
          [outer[:inner][key], outer[:inner].fetch(twin, -1), outer[:inner].fetch("k" * ${length}, -1)]
        end`;
      assert.deepEqual(
        evaluate(source),
        Array.from({ length }, (_, at) => [at + 400, at + 400, -1]),
      );
    }
  }
});

test("a value that has passed a type is checked again after a write deep inside it", () => {
  const shapes = [
    ["array<array<int>>", "[[1], [2, 3]]", "[1][at]", "0"],
    ["hash<string, hash<string, int>>", "{ a: { b: 1 } }", "[:a][at]", '"b"'],
  ];
  for (const [type, literal, path, at] of shapes) {
    const source = `
      def accept(value: ${type})
        "passes"
      end
      value = JSON.parse(JSON.stringify(${literal}))
      at = ${at}
      [7, "seven", 7].map do |item|
        value${path} = item
        accept(value) rescue "fails"
      end`;
    assert.deepEqual(evaluate(source), ["passes", "fails", "passes"]);
  }
});
