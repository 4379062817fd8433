// The words for each way that the host's side can end a run.
import { type Trap, totalMemoryBound } from "./engine.js";
import { DEEPEST } from "./generated.js";
import type { Limits, QuotaName, ScriptError } from "./types.js";

/** How deep runs may nest through capabilities. */
export const MOST_NESTED = 16;

const QUOTAS: Record<QuotaName, [problem: string, option: keyof Limits]> = {
  steps: ["step quota exceeded", "stepQuota"],
  memory: ["memory quota exceeded", "memoryQuotaBytes"],
  recursion: ["recursion depth exceeded", "recursionLimit"],
  time: ["time limit exceeded", "timeoutMs"],
  source: ["source too large", "maxSourceBytes"],
  output: ["output limit exceeded", "maxOutputBytes"],
  result: [`a value leaving the script is too large, or nested more than ${DEEPEST} deep`, "memoryQuotaBytes"],
  hostCalls: ["too many host calls", "maxHostCalls"],
  cost: ["cost limit exceeded", "maxCost"],
  queue: ["too many runs are waiting", "maxQueuedRuns"],
};

function exceeded(quota: QuotaName, limit: number, option: string): ScriptError {
  const reason = limit < Infinity ? `${option} is ${limit}` : `${option} is Unlimited, but this runtime has no more`;
  return { kind: "quota", type: "LimitError", message: `${QUOTAS[quota][0]}: ${reason}`, quota, limit };
}

export function quotaError(quota: QuotaName, limits: Limits): ScriptError {
  const [, option] = QUOTAS[quota];
  return exceeded(quota, limits[option], option);
}

export function rowQuotaError(rowStepQuota: number): ScriptError {
  return exceeded("steps", rowStepQuota, "rowStepQuota");
}

export function totalMemoryError(): ScriptError {
  const error = exceeded("memory", totalMemoryBound(), "maxTotalMemoryBytes");
  return { ...error, message: `${error.message}, and this run held the most` };
}

export function nestingError(): ScriptError {
  const message = `recursion depth exceeded: capabilities may start runs at most ${MOST_NESTED} levels deep`;
  return { kind: "quota", type: "LimitError", message, quota: "recursion", limit: MOST_NESTED };
}

export function hostError(kind: ScriptError["kind"], message: string): ScriptError {
  return { kind, type: "RuntimeError", message };
}

export function internalError(trap: Trap): ScriptError {
  return withCause(hostError("internal", "the interpreter failed; this is a bug in vibescript-sandbox"), trap);
}

/** A cause may hold secrets, so it stays out of JSON. */
export function withCause(error: ScriptError, value: unknown): ScriptError {
  return Object.defineProperty(error, "cause", { value, writable: true, configurable: true });
}
