// Regexes, against JavaScript's own on the dialect that the two share, and the promises that are ours alone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Sandbox } from "vibescript-sandbox";
import { seeded } from "../support/seeded.mjs";

const ATOMS = [
  ...["a", "a", "b", "b", "c", "A", "1", " ", "-", "é", "🦊", "\\.", "\\n", "\\x61", "."],
  ...["\\d", "\\D", "\\w", "\\W", "\\s", "\\S", "\\p{L}", "\\P{Nd}", "[ab]", "[^a]", "[a-c1]", "[^\\sé]", "[à-ü🦊]"],
];
const ANCHORS = ["^", "$", "\\b"];
const REPEATS = ["*", "*", "+", "+", "?", "{2}", "{0,2}", "{1,3}", "{2,}"];
const CHARACTERS = [..."aaaabbbcAB1 -.\néÉ🦊"];

/**
 * JavaScript clears the groups inside a repeat on each pass, and refuses a pass that consumes nothing, while RE2 does
 * neither. So a repeated group here always consumes, and holds no other capturing group.
 */
function randomPattern({ below, pick }) {
  const times = (most, make) => Array.from({ length: 1 + below(most) }, make);
  const repeat = () => pick(REPEATS) + pick(["", "", "?"]);
  const alternatives = (depth, repeated) => times(depth > 0 ? 3 : 2, () => sequence(depth, repeated)).join("|");
  const sequence = (depth, repeated) => {
    const items = times(depth > 0 ? 2 : 4, () => item(depth, repeated));
    if (repeated) items.splice(below(items.length + 1), 0, pick(ATOMS));
    return items.join("");
  };
  const item = (depth, repeated) => {
    const choice = below(depth < 2 ? 12 : 9);
    if (choice === 0) return pick(ANCHORS);
    if (choice < 9) return pick(ATOMS) + (choice < 5 ? "" : repeat());
    const opening = repeated ? "(?:" : pick(["(", "(", "(?:"]);
    return `${opening}${alternatives(depth + 1, repeated || choice === 9)})${choice === 9 ? repeat() : ""}`;
  };
  return alternatives(0, false);
}

function expectedOf(pattern, flags, text) {
  const all = [...text.matchAll(new RegExp(pattern, `gu${flags}`))];
  // RE2 skips an empty match that touches the one before.
  const kept = all.filter(({ 0: whole, index }, n) => whole || all[n - 1]?.index + all[n - 1]?.[0].length !== index);
  const groups = (match) => [...match].map((group) => group ?? null);
  return {
    found: kept.length > 0,
    position: kept.length > 0 ? [...text.slice(0, kept[0].index)].length : null,
    all: kept.map((match) => (match.length > 1 ? groups(match).slice(1) : match[0])),
    marked: kept.reduceRight(
      (rest, { 0: whole, index }) => `${rest.slice(0, index)}<${whole}>${rest.slice(index + whole.length)}`,
      text,
    ),
  };
}

const searches = new Sandbox("xhigh").compile(String.raw`
def search(pattern, text)
  regex = Regexp.new(pattern)
  { found: regex.match?(text), position: text =~ regex, all: text.scan(regex), marked: text.gsub(regex, "<\\0>") }
end`).script;

// A loop that can consume nothing changes no match, but sends the search down its other, lockstep, path.
for (const [name, suffix] of Object.entries({ backtracking: "", lockstep: "(?:)*" })) {
  test(`${name} finds what JavaScript finds`, () => {
    const random = seeded(2031);
    let matched = 0;
    for (let round = 0; round < 3000; round++) {
      const pattern = randomPattern(random);
      const flags = random.pick(["", "", "", "i", "m", "s"]);
      for (const length of [3, 10, 30]) {
        const text = Array.from({ length: random.below(length) }, () => random.pick(CHARACTERS)).join("");
        const outcome = searches.call("search", [`(?${flags}:${pattern})${suffix}`, text]);
        const expected = expectedOf(pattern, flags, text);
        assert.deepEqual(outcome.value ?? outcome.error, expected, `/${pattern}/${flags} on ${JSON.stringify(text)}`);
        matched += expected.found;
      }
    }
    assert.ok(matched > 3000, `only ${matched} texts matched`);
  });
}

test("steps grow in line with the text, whatever the pattern", () => {
  for (const pattern of ["^(a+)+$", "(a|aa)*c", "(a*)*c", "a*a*a*a*c", "(?:.*a){8}c", "\\w+c", "(a|b)*!"]) {
    const [short, long] = [20_000, 200_000].map((length) => {
      const outcome = searches.call("search", [pattern, `${"a".repeat(length)}!`]);
      assert.equal(outcome.value.found, pattern.endsWith("!"), pattern);
      return outcome.usage.steps;
    });
    assert.ok(long < short * 12, `/${pattern}/ took ${short} steps, then ${long}`);
  }
});

test("a search of a long text holds little memory", () => {
  const outcome = new Sandbox("xhigh").run('("ab" * 500_000).match(/(a|b)*/).end(1)');
  assert.equal(outcome.value, 1_000_000);
  assert.ok(outcome.usage.peakMemoryBytes < 1_500_000, `${outcome.usage.peakMemoryBytes} bytes`);
});

test("a pattern costs the same whether or not an earlier run compiled it", () => {
  const source = String.raw`"Ünï 12".scan(/(?:\p{Lu}|[à-ÿ])+ \d{1,9}/i)`;
  for (const limits of [{}, { stepQuota: 900 }, { memoryQuotaBytes: 20_000 }]) {
    const fresh = source.replace("9", String(Object.values(limits)[0] ?? 8)[0]);
    const usage = () => {
      const { usage, error } = new Sandbox(limits).run(fresh);
      return [usage.steps, usage.peakMemoryBytes, error?.quota];
    };
    const cold = usage();
    assert.ok(new Sandbox().run(fresh).ok);
    assert.deepEqual(usage(), cold);
  }
});

test("each byte of invalid UTF-8 is one U+FFFD", () => {
  const source = String.raw`t = "a\xE2\x82é\xFF"; [t.scan(/\x{FFFD}/).size, t.match(/(.*)(..)/).begin(2), t =~ /é/]`;
  assert.deepEqual(new Sandbox().run(source).value, [3, 3, 3]);
});

test("a bad pattern's error names the part and where it is", () => {
  const messages = {
    "é(?=b)": /`\(\?=` starts a lookahead, which is not supported.*character 2/,
    "ab(?<!c)": /`\(\?<!` starts a negative lookbehind, which is not supported.*character 3/,
    "(a)\\1": /`\\1` is a backreference, which is not supported.*character 4/,
    "a(b": /`\(` is never closed.*character 2/,
    "[z-a]": /`z-a` runs backwards.*character 2/,
    [`${"(".repeat(101)}${")".repeat(101)}`]: /nested more than 100 deep.*character 101/,
  };
  for (const [pattern, message] of Object.entries(messages)) {
    assert.match(searches.call("search", [pattern, ""]).error.message, message);
  }
});
