// What collections promise beyond their results: any depth, linear cost, and errors that teach.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Sandbox } from "vibescript-sandbox";
import { evaluate } from "../support/evaluate.mjs";

test("data 50,000 levels deep is compared, sorted, deduplicated and renamed", () => {
  const source = `
    def nest(core)
      50_000.times { core = yield core }
      core
    end
    a, same, above = [1, 1.0, 2].map { |core| nest(core) { |inner| [inner, 0] } }
    hash = nest(1) { |inner| { k: [inner] } }
    renamed = hash.deep_transform_keys { |key| key.upcase }
    [a == same, a.eql?(same), a <=> above, [above, a].sort[0] == a, [a, same, above].uniq.size,
     renamed == nest(1) { |inner| { K: [inner] } }]`;
  assert.deepEqual(evaluate(source), [true, false, -1, true, 2, true]);
});

test("a value that holds 2 ** 60 copies of one array spends the quota in every deep operation", () => {
  const operations = ["a == a", "a <=> a", "[a, a].sort", "[a].uniq", "[a] - [a]", "a.flatten", "a.join", "a.eql?(a)"];
  for (const operation of [...operations, "{ a: }.deep_transform_keys { |key| key }"]) {
    const { error } = new Sandbox("low").run(`a = []; 60.times { a = [a, a] }; ${operation}`);
    assert.equal(error?.kind, "quota", operation);
  }
});

const LINEAR = [
  "items.uniq",
  "items.map { |i| [i, { n: i.to_s }] }.uniq",
  "items.map { [0.0 / 0] }.uniq",
  "items.map { |i| 2 ** 70 + i }.uniq",
  "items - items",
  "items & items",
  "items.reverse.sort",
  "items.group_by { |i| (i % 3).to_s }",
  "items.group_by_stable { |i| :all }",
  "items.chunk { true }",
  "items.partition { true }",
  "items.reduce([]) { |all, i| all << i }",
  "items.reduce({}) { |all, i| all[i.to_s] = i; all }",
  "items.reduce([], :<<)",
  "items.map { |i| [i] }.sum([])",
  'items.map { "some text" }.reduce(:+)',
  "items.permutation(1)",
  "items.push(items.shift) while items.first < n - 1",
  "n.times { |i| items.prepend(i) }",
  "n.times { |i| items.insert(-1, i) }",
  "n.times { |i| items.fill(0, i, 1) }",
  "hash = items.to_h { |i| [i.to_s, i] }; items.each { |i| hash.delete(i.to_s) }",
];

test("ten times the items costs little more than ten times the steps", () => {
  for (const work of LINEAR) {
    const steps = (n) => {
      const outcome = new Sandbox("high").run(`n = ${n}; items = (0...n).to_a; ${work}; nil`);
      assert.ok(outcome.ok, `${work}: ${outcome.error?.message}`);
      return outcome.usage.steps;
    };
    assert.ok(steps(20_000) < 13 * steps(2000), work);
  }
});

const LESSONS = {
  "[1].inject(:+)": "`reduce`",
  "[1].filter { true }": "`select`",
  "[1].includes(1)": "`include?`",
  "[1].each_with_object({}) { }": "`each`",
  "[1].lenght": "did you mean `length`?",
  "[1].sort!": "assign the result",
  "[1].each_with_index.map { }": "map_with_index",
  '" a ".trim': "`strip`",
  "{ a: 1 }.sort_by { }": "`.to_a`",
  "{ total: 1 }.totl": "did you mean `total`?",
  "{ total: 1 }.fetch(:totl)": 'did you mean "total"?',
  "Hash.new(0)": "fetch(key, 0)",
  "Array.new(3, 0)": "[].fill(0, 0, size)",
  "counts = {}; counts[1] = 1": "found int 1; convert it with `.to_s`",
  "[1].group_by { |n| n }": "`.to_s`",
  "counts = {}; counts[:a] += 1": "the left side is nil",
  "nil.size": "`&.`",
  '"5" - 1': "`.to_i`",
  "[1, nil].sort": "`compact`",
  "len([])": "value.size",
  null: "`nil`",
  None: "`nil`",
  "a = true; a and a": "`&&`",
  "not true": "`!`",
  "lambda { 1 }": "`def`",
  "console.log(1)": "`puts`",
  "subtotal = 1; subtotl": "did you mean `subtotal`?",
};

test("an error gives the Vibescript way", () => {
  for (const [source, lesson] of Object.entries(LESSONS)) {
    const { error } = new Sandbox().run(source);
    assert.ok(error?.message.includes(lesson), `${source}: ${error?.message}`);
  }
});
