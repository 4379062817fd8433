// The case files under tests/: one JSON object a line.
import { readFileSync } from "node:fs";

export function readCases(path) {
  const text = readFileSync(new URL(`../${path}`, import.meta.url), "utf8");
  return text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** The hostile programs, with each huge source joined from its `[text, repeatCount]` parts. */
export function hostilePrograms() {
  return readCases("hostile.jsonl").map(({ name, source, parts, expect }) => ({
    name,
    source: source ?? parts.map(([text, count]) => text.repeat(count)).join(""),
    expect,
  }));
}
