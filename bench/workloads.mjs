// The programs that are timed, and the limits that they run under.
import { existsSync, readFileSync } from "node:fs";

/** Finite, so that the meter does all its work. */
export const quotas = { stepQuota: 2_000_000_000, memoryQuotaBytes: 512 << 20, recursionLimit: 4000 };

/** The text of a file under bench/, if there is one. */
export function read(path) {
  const url = new URL(path, import.meta.url);
  return existsSync(url) ? readFileSync(url, "utf8") : undefined;
}

/** Each source defines `run(n)`, which must give `expected`. Lua has no JSON, so one workload lacks `lua`. */
export const workloads = JSON.parse(read("workloads/workloads.json")).map((workload) => ({
  ...workload,
  ...Object.fromEntries(
    ["vibe", "js", "lua"].map((extension) => [extension, read(`workloads/${workload.name}.${extension}`)]),
  ),
}));

/** What a workload gives for any `n`, according to its JavaScript twin. */
export function answerFor({ js }, n) {
  return new Function(`${js}\nreturn run;`)()(n);
}
