import { Sandbox } from "vibescript-sandbox";
import type { Arguments } from "./arguments.js";
import { findFiles, forEachSource, type Source } from "./files.js";
import { limitsFrom } from "./limits.js";
import { ModuleRoots, modulePathsFrom } from "./modules.js";
import { describeError, hint } from "./report.js";
import { CommandError, Status, UsageError } from "./status.js";
import { paint, stdout, streamedOutput } from "./streams.js";
import { indent, plural } from "./text.js";

export async function main(given: Arguments): Promise<Status> {
  const limits = limitsFrom(given);
  const modulePaths = modulePathsFrom(given);
  const filter = parseFilter(given.get("run") ?? "");
  const places = given.operands.length > 0 ? given.operands : ["."];
  const paths = findFiles(places, "_test.vibe");
  if (paths.length === 0) throw new CommandError(`no *_test.vibe files in ${places.join(", ")}`);

  const tally = { passed: 0, failed: 0 };
  const record = (name: string, failure?: string) => {
    stdout.finishLine();
    tally[failure ? "failed" : "passed"]++;
    const verdict = failure ? paint(stdout, "red", "FAIL") : paint(stdout, "green", "ok  ");
    stdout.write(`${verdict} ${name}\n${indent(failure ?? "")}`);
  };

  const runFile = ({ name: filename, folder, text }: Source): Status => {
    const modules = new ModuleRoots([folder, ...modulePaths]);
    const compiled = new Sandbox({ ...limits, modules: modules.load }).compile(text, { filename });
    if (!compiled.ok) {
      record(filename, describeError(compiled.error, stdout));
      return Status.failure;
    }
    const { script } = compiled;
    const failedBefore = tally.failed;
    for (const { name } of script.functions) {
      if (!name.startsWith("test_") || !filter.test(name)) continue;
      const outcome = script.call(name, [], { ...streamedOutput, as: "display" });
      const failure = outcome.ok ? undefined : describeError(outcome.error, stdout, modules);
      record(`${filename}: ${name}`, failure);
    }
    if (tally.failed === failedBefore) return Status.ok;
    if (script.hasStatements) {
      const advice = "tests do not run top-level statements; put require and set-up in a function";
      stdout.write(`${indent(hint(stdout, advice))}\n`);
    }
    return Status.failure;
  };

  const status = await forEachSource(paths, runFile);
  const total = tally.passed + tally.failed;
  if (total === 0 && status === Status.ok) {
    const matching = given.has("run") ? ` matching ${filter}` : "";
    throw new CommandError(`no test_* functions${matching} in ${plural(paths.length, "file")}`);
  }
  const summary = `${plural(total, "test")}: ${tally.passed} passed, ${tally.failed} failed`;
  stdout.write(`\n${paint(stdout, status === Status.ok ? "green" : "red", summary)}\n`);
  return status;
}

function parseFilter(pattern: string): RegExp {
  try {
    return new RegExp(pattern);
  } catch (error) {
    throw new UsageError(`-run: ${(error as Error).message}`);
  }
}
