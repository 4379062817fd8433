// What each plan may use. A deployed Worker's clock stands still while it computes, so steps are what bound CPU time;
// the timeout bounds waiting.

const everyPlan = {
  timeoutMs: 5000,
  maxOutputBytes: 16 << 10,
  maxCacheBytes: 1 << 20,
  maxCacheEntries: 32,
  maxConcurrentRuns: 4,
  maxQueuedRuns: 16,
};

export const plans = {
  free: { ...everyPlan, stepQuota: 100_000, memoryQuotaBytes: 1 << 20, maxSourceBytes: 16 << 10, maxHostCalls: 10 },
  pro: { ...everyPlan, stepQuota: 5_000_000, memoryQuotaBytes: 8 << 20, maxSourceBytes: 128 << 10, maxHostCalls: 100 },
};

export type Plan = keyof typeof plans;

export function isPlan(name: unknown): name is Plan {
  return typeof name === "string" && Object.hasOwn(plans, name);
}
