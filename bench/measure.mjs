// Timing and printing.
import assert from "node:assert/strict";
import { Sandbox } from "vibescript-sandbox";
import { quotas } from "./workloads.mjs";

/** The outcome, if it is a success. */
export function succeeded(outcome) {
  if (!outcome.ok) throw new Error(`${outcome.error.kind} error: ${outcome.error.message}`);
  return outcome;
}

export function compile(source, sandboxOptions, compileOptions) {
  return succeeded(new Sandbox({ ...quotas, ...sandboxOptions }).compile(source, compileOptions)).script;
}

/**
 * Takes turns among the contenders, so that a noisy moment hurts them alike, and gives each one's least figure.
 * A contender that is `undefined` is left out.
 */
export async function leastOf(contenders, rounds) {
  const least = {};
  for (let round = 0; round < rounds; round++) {
    for (const [name, sample] of Object.entries(contenders)) {
      if (sample) least[name] = Math.min(least[name] ?? Infinity, await sample());
    }
  }
  return least;
}

/** Each contender's best time for one call, in milliseconds, after a round of warming up. Answers are checked. */
export function race(contenders, { expected, rounds, repeat = 1 }) {
  const timed = (name, work) => async () => {
    let answer;
    const started = performance.now();
    for (let count = 0; count < repeat; count++) answer = work();
    answer = await answer;
    const elapsed = performance.now() - started;
    assert.deepEqual(answer, expected, `${name} gave a wrong answer`);
    return elapsed / repeat;
  };
  const samplers = Object.entries(contenders).map(([name, work]) => [name, work && timed(name, work)]);
  return leastOf(Object.fromEntries(samplers), rounds + 1);
}

/** The geometric mean of those numbers that exist. */
export function geometricMean(numbers) {
  const known = numbers.filter(Number.isFinite);
  return Math.exp(known.reduce((sum, number) => sum + Math.log(number), 0) / known.length);
}

export function time(milliseconds) {
  if (!Number.isFinite(milliseconds)) return "";
  const [amount, unit] = milliseconds < 1 ? [milliseconds * 1000, "µs"] : [milliseconds, "ms"];
  return `${Number(amount.toPrecision(3))} ${unit}`;
}

export const ratio = (number) => (Number.isFinite(number) ? `${number.toFixed(2)}×` : "");

/** Starts a Markdown table, and gives the function that prints a row. The first column is `width` wide. */
export function table(width, headings) {
  const widths = headings.map((heading, column) => (column === 0 ? width : Math.max(heading.length, 9)));
  const row = (...cells) => {
    const padded = widths.map((size, column) =>
      String(cells[column] ?? "")[column === 0 ? "padEnd" : "padStart"](size),
    );
    console.log(`| ${padded.join(" | ")} |`);
  };
  row(...headings);
  row(...widths.map((size, column) => (column === 0 ? "-".repeat(size) : `${"-".repeat(size - 1)}:`)));
  return row;
}

/** A table of our times beside the peers', with how many times faster we are. */
export function comparison(width, subject, ...moreHeadings) {
  const row = table(width, [subject, "Vibescript", "QuickJS", "wasmoon", "vs QuickJS", "vs wasmoon", ...moreHeadings]);
  return (name, { ours, quickjs, lua }, ...more) =>
    row(name, time(ours), time(quickjs), time(lua), ratio(quickjs / ours), ratio(lua / ours), ...more);
}
