// JSON's laws, on seeded documents: it round-trips, and it agrees with JavaScript's on what is valid and what it means.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Sandbox } from "vibescript-sandbox";
import { seeded } from "../support/seeded.mjs";

const { script } = new Sandbox("medium").compile(`
def parse(text)
  JSON.parse(text)
end
def stringify(value)
  JSON.stringify(value)
end
def round_trips(value)
  text = JSON.stringify(value)
  JSON.parse(text) == value && JSON.stringify(JSON.parse(text)) == text
end
def reprint(text)
  JSON.stringify(JSON.parse(text))
end
def write_to_first(text)
  rows = JSON.parse(text)
  rows[0][:added] = 1
  rows[0].delete(:a)
  rows
end
`);

function call(name, argument) {
  const { ok, value, error } = script.call(name, [argument]);
  assert.ok(ok, `${name}(${JSON.stringify(argument)}): ${error?.message}`);
  return value;
}

const CHARACTERS = [...'abc XYZ019"\\/<>&#{}\b\f\n\r\t\0\x1f\x7féß日\u2028\u2029\ufffd🦊'];
// Few, so that objects often share their keys. The long ones differ only where a quick digest does not look.
const KEYS = ["a", "b", "id", "", "__proto__", "é", 'q"', "first_key_name", "fxrst_key_name", "first_key_nxme"];

function generator(seed) {
  const { below, pick, times } = seeded(seed);
  const anyFloat = () => {
    const float = new Float64Array(new Uint32Array([below(2 ** 32), below(2 ** 32)]).buffer)[0];
    // A whole float that prints without an exponent reads back as an int, and need not be the same one.
    return Number.isFinite(float) && !(Number.isInteger(float) && Math.abs(float) < 1e21) ? float : 0.5;
  };
  const text = () => times(below(12), () => pick(CHARACTERS)).join("");
  const leaves = [
    () => pick([null, true, false]),
    () => below(2 ** below(50)) - below(100),
    () => (below(2e9) - 1e9) / 10 ** below(18),
    anyFloat,
    text,
  ];
  const value = (depth = 0) => {
    const kind = depth > 3 ? 2 : below(4);
    if (kind === 0) return times(below(6), () => value(depth + 1));
    if (kind > 1) return pick(leaves)();
    return Object.fromEntries(times(below(4), () => [below(8) ? pick(KEYS) : `k${text()}`, value(depth + 1)]));
  };
  return { below, pick, times, value };
}

/** JavaScript reads every number as a float, and `-0` as a negative one. */
function asJavaScriptReads(value) {
  if (typeof value === "bigint" || typeof value === "number") return Number(value) + 0;
  if (Array.isArray(value)) return value.map(asJavaScriptReads);
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, asJavaScriptReads(item)]));
}

const escapeUnit = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;

test("a value comes back from its own text", () => {
  const { times, value } = generator(1);
  for (const data of times(500, () => value())) assert.ok(call("round_trips", data), JSON.stringify(data));
});

test("stringify writes what JavaScript does, with what is unsafe in HTML escaped", () => {
  const { times, value } = generator(2);
  for (const data of times(500, () => value())) {
    assert.equal(call("stringify", data), JSON.stringify(data).replace(/[<>&\u2028\u2029]/g, escapeUnit));
  }
});

test("parse reads what JavaScript does, however it is spaced and escaped", () => {
  const { pick, times, value } = generator(3);
  for (const data of times(300, () => times(4, () => value()))) {
    const text = JSON.stringify(data, null, pick(["", " ", "\t", "\r\n"]));
    assert.deepEqual(call("parse", text), data);
    assert.deepEqual(call("parse", text.replace(/[\x7f-\uffff/]/g, escapeUnit)), data);
  }
});

test("numbers are rounded as JavaScript rounds them", () => {
  const { below, pick, times } = seeded(4);
  const digits = (most) => times(1 + below(most), () => below(10)).join("");
  const number = () => `${pick(["", "-"])}${BigInt(digits(12))}.${digits(pick([4, 25]))}${pick(["", "e-310", "E+12"])}`;
  const text = `[${times(3000, number)}]`;
  assert.deepEqual(call("parse", text), JSON.parse(text));
});

test("ints of any size are exact", () => {
  const { below, pick, times } = seeded(5);
  const int = () => pick([1n, -1n]) * (2n ** BigInt(below(130)) + BigInt(below(3) - 1));
  const text = `[${times(1000, int)}]`;
  assert.equal(call("reprint", text), text);
});

test("damaged text is refused just when JavaScript refuses it, and the error says where", () => {
  const { below, pick, times, value } = generator(6);
  const counts = { accepted: 0, refused: 0 };
  for (const data of times(3000, () => value(2))) {
    const characters = [...JSON.stringify(data)];
    characters.splice(below(characters.length + 1), below(2), ...times(below(2), () => pick('[]{},:"\\-+.e0 1tn\n')));
    const text = characters.join("");
    const { ok, value: found, error } = script.call("parse", [text]);
    let expected;
    try {
      expected = JSON.parse(text, (_, item) => {
        if (item === Infinity || item === -Infinity) throw new RangeError("too large for a float");
        return item;
      });
    } catch {
      assert.equal(ok, false, text);
      assert.match(error.message, /^invalid JSON at line \d+, column \d+: expected .+, but found ./, text);
      counts.refused++;
      continue;
    }
    assert.ok(ok, `${text}: ${error?.message}`);
    assert.deepEqual(asJavaScriptReads(found), asJavaScriptReads(expected), text);
    counts.accepted++;
  }
  assert.ok(counts.accepted > 500 && counts.refused > 500, JSON.stringify(counts));
});

test("objects with the same keys are still separate", () => {
  const rows = call("write_to_first", '[{"a": 1, "b": 2}, {"a": 3, "b": 4}, {"a": 5, "b": 6, "a": 7}]');
  assert.equal(JSON.stringify(rows), '[{"b":2,"added":1},{"a":3,"b":4},{"a":7,"b":6}]');
});

test("errors name the place and the usual mistakes", () => {
  const messages = {
    '{\n  "é": 1,\n}': /line 3, column 1: expected a key in double quotes, but found `}`; .*no comma after the last/,
    '["é" 2]': /line 1, column 6: expected `,` or `]`, but found `2`$/,
    "{'a': 1}": /straight double quotes/,
    "[None]": /found `None`; JSON's words are null, true and false/,
    "```json\n{}\n```": /Markdown fence/,
    '"open': /expected a closing `"`, but found the end of the text/,
  };
  for (const [text, message] of Object.entries(messages)) {
    assert.match(script.call("parse", [text]).error.message, message);
  }
});
