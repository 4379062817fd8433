// The REPL's session lives on this thread, so that the main one stays free to notice Ctrl-C.

import { parentPort, workerData } from "node:worker_threads";
import { Sandbox } from "vibescript-sandbox";
import type { LimitOptions } from "./limits.js";
import { ModuleRoots } from "./modules.js";
import { describeError } from "./report.js";
import { paint, stderr, stdout, streamedOutput } from "./streams.js";

export interface Setup {
  limits: LimitOptions;
  roots: string[];
  /** Its one element is set to stop the entry that is running. */
  interrupted: Int32Array;
}

export type Request = { evaluate: string } | { show: keyof typeof listings };

/** The answer to every request, once all that it prints has been written. */
export interface Reply {
  ok: boolean;
  isOutputClosed: boolean;
}

const { limits, roots, interrupted } = workerData as Setup;
const modules = new ModuleRoots(roots);
const session = new Sandbox({ ...limits, modules: modules.load }).session();
let lastError: string | undefined;

function evaluate(source: string): boolean {
  const outcome = session.run(source, {
    ...streamedOutput,
    as: "display",
    filename: "<repl>",
    interrupt: () => streamedOutput.interrupt() || Atomics.load(interrupted, 0) !== 0,
  });
  stdout.finishLine();
  stderr.finishLine();
  if (outcome.ok) {
    stdout.write(`${paint(stdout, "dim", "=>")} ${paint(stdout, "cyan", `${outcome.value}`)}\n`);
  } else if (outcome.error.kind !== "aborted") {
    lastError = describeError(outcome.error, stderr, modules);
    stderr.write(lastError);
  } else if (!stdout.closed) {
    stderr.write(`${paint(stderr, "yellow", "Interrupted")}\n`);
  }
  return outcome.ok;
}

const listings = {
  ":vars": () =>
    session
      .variables()
      .map(({ name, display }) => `${name} = ${display}\n`)
      .join("") || "No variables yet.\n",
  ":functions": () =>
    session
      .functions()
      .map(({ signature }) => `${signature}\n`)
      .join("") || "No functions yet.\n",
  ":last_error": () => lastError ?? "No errors yet.\n",
};

parentPort?.on("message", (request: Request) => {
  if ("show" in request) stdout.write(listings[request.show]());
  const ok = "show" in request || evaluate(request.evaluate);
  parentPort?.postMessage({ ok, isOutputClosed: stdout.closed } satisfies Reply);
});
