import { type Outcome, type RunOptions, Sandbox, type Script } from "vibescript-sandbox";
import type { Arguments } from "./arguments.js";
import { readOperand, type Source, standardInput } from "./files.js";
import { type LimitOptions, limitsFrom } from "./limits.js";
import { ModuleRoots, modulePathsFrom } from "./modules.js";
import { describeError } from "./report.js";
import { CommandError, Status, UsageError } from "./status.js";
import { paint, stderr, stdout, streamedOutput } from "./streams.js";
import { formatBytes, formatCount } from "./text.js";
import type { Dependencies } from "./watch.js";

/** What `vibes run` was asked to do, however often it does it. */
interface Job {
  given: Arguments;
  args: string[];
  limits: LimitOptions;
  modulePaths: string[];
}

export async function main(given: Arguments): Promise<Status> {
  const inline = given.get("e");
  const [path, ...args] = inline === undefined ? given.operands : ["", ...given.operands];
  if (path === undefined) {
    throw new UsageError(`name a script to run: a file, -e SOURCE, or "-" for standard input`);
  }
  const job = { given, args, limits: limitsFrom(given), modulePaths: modulePathsFrom(given) };

  if (given.has("watch")) {
    if (inline !== undefined || path === standardInput) throw new UsageError("-watch needs a file");
    const { watch } = await import("./watch.js");
    return watch(path, (source, watched) => execute(job, source, watched));
  }
  const source = inline === undefined ? await readOperand(path) : { name: "<eval>", folder: ".", text: inline };
  return execute(job, source);
}

async function execute(job: Job, source: Source, watched?: Dependencies): Promise<Status> {
  const { given } = job;
  const modules = new ModuleRoots([source.folder, ...job.modulePaths]);
  if (watched) modules.onLookup = watched.add;
  const sandbox = new Sandbox({ ...job.limits, modules: modules.load });

  if (given.has("check")) {
    const { Checker } = await import("./check.js");
    const checker = new Checker(given.has("json"));
    const status = checker.check(sandbox, source);
    checker.finish();
    return status;
  }

  const options = {
    ...(given.has("json") ? {} : { ...streamedOutput, as: "text" as const }),
    interrupt: () => streamedOutput.interrupt() || watched?.changed !== undefined,
  };
  const started = process.hrtime.bigint();
  const outcome = start(job, sandbox, source, options);
  const milliseconds = Number(process.hrtime.bigint() - started) / 1e6;

  // Only a closed pipe or a newer version of the script aborts a run. Neither is a failure.
  if (!outcome.ok && outcome.error.kind === "aborted") return Status.ok;
  if (given.has("json")) {
    stdout.write(`${toJson(outcome)}\n`);
  } else if (!outcome.ok) {
    if (stdout.isTerminal) stdout.finishLine();
    stderr.write(describeError(outcome.error, stderr, modules));
  } else if (outcome.value !== null) {
    stdout.write(`${outcome.value}\n`);
  }
  if (given.has("stats")) stderr.write(describeUsage(outcome, sandbox, milliseconds));
  return outcome.ok ? Status.ok : Status.failure;
}

function start(job: Job, sandbox: Sandbox, { name: filename, text }: Source, options: RunOptions): Outcome {
  const compiled = sandbox.compile(text, { filename });
  // Running a script that does not compile gives the same error, as a whole outcome.
  if (!compiled.ok) return sandbox.run(text, { filename });
  const entry = entryPoint(job, compiled.script, filename);
  return entry ? compiled.script.call(entry, job.args, options) : compiled.script.run(options);
}

/** The function to call, or nothing for the top-level statements. */
function entryPoint({ given, args }: Job, script: Script, filename: string): string | undefined {
  const chosen = given.get("function");
  const names = script.functions.map(({ name }) => name);
  if (chosen === undefined && (script.hasStatements || names.length === 0)) {
    if (args.length === 0) return undefined;
    const advice = args[0]?.startsWith("-")
      ? "flags go before the script"
      : "arguments go to a function, which -function NAME chooses";
    throw new UsageError(`${filename} has no use for the argument "${args[0]}"; ${advice}`);
  }
  const name = chosen ?? "run";
  if (names.includes(name)) return name;
  const lack = chosen === undefined ? "no top-level statements and no" : "no";
  const choice = names.length > 0 ? `; -function can call ${names.join(", ")}` : "";
  throw new UsageError(`${filename} has ${lack} function "${name}"${choice}`);
}

/** JSON has no NaN or infinity, and its readers round big integers, so those become strings. */
function toJson(outcome: Outcome): string {
  const needsQuotes = (value: unknown) =>
    typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value));
  try {
    return JSON.stringify(outcome, (_, value) => (needsQuotes(value) ? String(value) : value));
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new CommandError("the result is too large or too deeply nested to print as JSON");
  }
}

function describeUsage({ usage }: Outcome, { limits }: Sandbox, milliseconds: number): string {
  const of = (used: number, limit: number, format = formatCount) =>
    limit === Infinity ? format(used) : `${format(used)} of ${format(limit)}`;
  const figures = [
    `steps: ${of(usage.steps, limits.stepQuota)}`,
    `peak memory: ${of(usage.peakMemoryBytes, limits.memoryQuotaBytes, formatBytes)}`,
    `peak depth: ${of(usage.peakDepth, limits.recursionLimit)}`,
    `time: ${milliseconds.toFixed(1)} ms`,
  ];
  return `${paint(stderr, "dim", figures.join("  "))}\n`;
}
