// Measuring in a new process.
import { execFileSync } from "node:child_process";
import { join } from "node:path";

/** Runs bench/probes/NAME.mjs with `input` as JSON on its stdin, and gives the JSON that it prints. */
export function probe(name, input) {
  const script = join(import.meta.dirname, `probes/${name}.mjs`);
  return JSON.parse(execFileSync(process.execPath, [script], { input: JSON.stringify(input), encoding: "utf8" }));
}
