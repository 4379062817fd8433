// Runs every Vibescript example in the docs. The reference pages hold the builtins' own examples.
//
// A comment on a top-level line is a claim about the example up to there: `# => display text`,
// `# prints the last line of output` or `# raises ErrorClass`. An example whose first line is a comment that names a
// `.vibe` file is a module, which the page's later examples can require.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { Sandbox } from "vibescript-sandbox";

const root = new URL("../../", import.meta.url);
const docs = readdirSync(new URL("docs", root), { recursive: true }).map((name) => `docs/${name}`);
const pages = [...readdirSync(root), ...docs].filter((name) => name.endsWith(".md"));

function* examplesIn(page) {
  const text = readFileSync(new URL(page, root), "utf8").replaceAll("\r\n", "\n");
  for (const { 1: source, index } of text.matchAll(/^```(?:ruby|vibe|vibescript)\n(.*?)^```$/gms)) {
    yield { source, firstLine: text.slice(0, index).split("\n").length + 1 };
  }
}

const failure = ({ error }) => `${error.type}: ${error.message}`;

const observers = {
  "=>": (outcome) => (outcome.ok ? outcome.value : failure(outcome)),
  prints: (outcome) => (outcome.ok ? outcome.output.replace(/\n$/, "").split("\n").at(-1) : failure(outcome)),
  raises: (outcome) => (outcome.ok ? `nothing, but gives ${outcome.value}` : outcome.error.type),
};

function* problemsIn({ source, firstLine }, modules) {
  const lines = [];
  const run = () => new Sandbox({ modules }).run(lines.join("\n"), { as: "display" });
  for (const [offset, line] of source.split("\n").entries()) {
    lines.push(line);
    const [, verb, claimed] = line.match(/(?:^|\s)# (=>|prints|raises) (.*)$/) ?? [];
    if (verb === undefined) continue;
    const found = observers[verb](run());
    if (found !== claimed) yield { line: firstLine + offset, problem: `${line.trim()}, but found ${found}` };
    if (verb === "raises") lines[offset] = "";
  }
  const whole = run();
  if (!whole.ok) yield { line: firstLine + (whole.error.line ?? 1) - 1, problem: failure(whole) };
}

for (const page of pages) {
  const examples = [...examplesIn(page)];
  if (examples.length === 0) continue;
  test(`the examples in ${page} do what they say`, () => {
    const modules = {};
    const problems = examples.flatMap((example) => {
      const path = example.source.match(/^# (\S+\.vibe)\n/)?.[1];
      if (path) modules[path] = example.source;
      return [...problemsIn(example, modules)].map(({ line, problem }) => `${page}:${line}: ${problem}`);
    });
    assert.deepEqual(problems, []);
  });
}
