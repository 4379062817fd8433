import assert from "node:assert/strict";
import { test } from "node:test";
import { Money, Sandbox } from "vibescript-sandbox";
import { evaluate } from "../support/evaluate.mjs";
import { seeded } from "../support/seeded.mjs";

const YEAR = 31_556_952;
const secondsBetween = (random, from, to) => (from - 1970) * YEAR + random.below((to - from) * 1000) * (YEAR / 1000);

function instants(seed, from, to) {
  const random = seeded(seed);
  return random.times(500, () => Math.floor(secondsBetween(random, from, to)) + random.below(86_400));
}

test("the calendar agrees with Date, in both directions", () => {
  const seconds = instants(1, -5000, 15_000);
  const source = `seconds.map do |second|
    t = Time.at(second)
    [t.year, t.month, t.day, t.hour, t.min, t.sec, t.wday, Time.utc(t.year, 1, t.yday, t.hour, t.min, t.sec).to_i]
  end`;
  const expected = seconds.map((second) => {
    const date = new Date(second * 1000);
    const clock = [date.getUTCHours(), date.getUTCMinutes(), date.getUTCSeconds()];
    return [date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate(), ...clock, date.getUTCDay(), second];
  });
  assert.deepEqual(evaluate(source, { seconds }), expected);
});

test("a time written in any zone reads back as the same instant", () => {
  const source = `zones.flat_map do |zone|
    seconds.map { Time.at(it, 250, :millisecond, in: zone) }.reject do |t|
      layout = "Monday _2 January 2006 3:04:05.000pm -07:00:00"
      [t.to_s, t.iso8601(3)].all? { Time.parse(it) == t } && Time.parse(t.format(layout), layout) == t &&
        Time.parse(t.rfc2822) == t.floor && Time.parse(t.strftime("%a, %d %b %Y %T %Z"), in: zone) == t.floor
    end
  end`;
  const zones = ["UTC", "America/St_Johns", "Europe/Dublin", "Australia/Lord_Howe", "Asia/Kathmandu"];
  assert.deepEqual(evaluate(source, { zones, seconds: instants(2, 1972, 2200) }), []);
});

test("money and durations read back from their text, up to the ends of 64 bits", () => {
  const random = seeded(3);
  const counts = [-(2n ** 63n), 2n ** 63n - 1n, 0, ...random.times(300, () => random.below(2 ** 30) - 2 ** 29)];
  const source = `counts.reject do |count|
    amount, length = money_cents(count, "CHF"), count.seconds
    money(amount.to_s) == amount && Duration.parse(length.to_s) == length && Duration.parse(length.iso8601) == length
  end`;
  assert.deepEqual(evaluate(source, { counts }), []);
});

test("extreme operands give an error, never a wrapped result", () => {
  const sources = [
    'money_cents(most, "USD") + money_cents(1, "USD")',
    'money_cents(-most - 1, "USD") / -1',
    'money("92233720368547758.08 USD")',
    "most.minutes",
    "(-most - 1).seconds / -1",
    'Duration.parse("9" * 100 + "h")',
    "Duration.build(weeks: 1e30)",
    "Time.utc(most)",
    "Time.utc(2024, -most - 1)",
    "Time.utc(2024, 1, 1, most, most, most)",
    "Time.at(most)",
    "Time.at(0, 1e300)",
    "Time.at(0) - (-most - 1)",
    "Time.at(0) + 0.0 / 0",
    "(-most - 1).seconds.ago",
  ];
  for (const source of sources) {
    const { error } = new Sandbox().run(source, { globals: { most: 2n ** 63n - 1n } });
    assert.deepEqual([source, error?.kind, error?.type], [source, "runtime", "RuntimeError"]);
  }
  assert.equal(new Sandbox().run('Time.at(0).strftime("%99999999999999999999Y")').error.kind, "quota");
});

test("the host sets the clock and the local zone", () => {
  const options = { now: new Date("2024-07-04T16:30:00.250Z"), timeZone: "America/New_York" };
  const source = "[now, Time.now, Time.now.localtime, Time.local(2024), 1.hour.ago, uuid[0, 15]].map { it.to_s }";
  assert.deepEqual(evaluate(source, {}, options), [
    "2024-07-04T16:30:00Z",
    "2024-07-04T16:30:00.25Z",
    "2024-07-04T12:30:00.25-04:00",
    "2024-01-01T00:00:00-05:00",
    "2024-07-04T15:30:00.25Z",
    options.now.getTime().toString(16).padStart(12, "0").replace(/^.{8}/, "$&-").concat("-7"),
  ]);
});

test("a seed fixes all randomness, and srand fixes only rand", () => {
  const source = "[rand, rand(1000), random_id, uuid[-12, 12], (1..20).to_a.shuffle, (1..200).to_a.sample(5)]";
  assert.deepEqual(evaluate(source, {}, { seed: 1 }), evaluate(source, {}, { seed: 1 }));
  assert.notDeepEqual(evaluate(source, {}, { seed: 1 }), evaluate(source, {}, { seed: 2 }));

  const [first, second] = [0, 1].map(() => evaluate("srand(7); [rand, random_id]"));
  assert.equal(first[0], second[0]);
  assert.notEqual(first[1], second[1]);
});

test("the rows of a batch draw different ids", () => {
  const { rows } = new Sandbox({ seed: 1 }).compile("random_id").script.runEach([{}, {}, {}]);
  assert.equal(new Set(rows.map((row) => row.value)).size, 3);
});

test("every order and every pick is about as likely as the others", () => {
  const draws = { "[1, 2, 3].shuffle.join": 6, "(1..8).to_a.sample(2).join": 56, "rand(5...0).to_s": 5 };
  for (const [draw, outcomes] of Object.entries(draws)) {
    const counts = evaluate(`(1..${outcomes * 400}).map { ${draw} }.tally.values`, {}, { seed: 1 });
    assert.equal(counts.length, outcomes);
    assert.ok(Math.min(...counts) > 320 && Math.max(...counts) < 480, `${draw} gave ${counts}`);
  }
});

test("mistakes with money and time say what to write instead", () => {
  const advice = {
    "price * 0.9": "price * 90 / 100",
    "[price].sum": 'sum(money("0 EUR"))',
    'Time.now(in: "new york")': '"America/New_York"',
    'Time.now(in: "Europe/Pariss")': '"Europe/Paris"',
    'Time.now.format("%Y")': "use strftime",
    'Time.parse("2023-02-29")': "the day is out of range",
    "3.months": "t.month + 1",
    "now - 1.day": "Time.now",
    "Time.now - Time.utc(2024) > 1.day": "compare seconds",
    'Duration.parse("2d")': "P2DT12H",
  };
  for (const [source, expected] of Object.entries(advice)) {
    const { message } = new Sandbox().run(source, { globals: { price: new Money(1250, "EUR") } }).error;
    assert.ok(message.includes(expected), `${source}: ${message}`);
  }
});
