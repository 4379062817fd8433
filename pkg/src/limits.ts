import { LADDER, MAX_RECURSION } from "./generated.js";
import type { Ceiling, Limits, ProfileName, Quotas, SandboxOptions } from "./types.js";
import { aLimit, describeValue, expectString, type Rule } from "./validate.js";

export const Unlimited: number = Infinity;

for (const quotas of Object.values(LADDER)) Object.freeze(quotas);

/** Each holds the three quotas only, so `{ ...options, ...profiles.high }` applies one. */
export const profiles: Readonly<Record<ProfileName, Readonly<Quotas>>> = Object.freeze(LADDER);

/** In ascending order. */
export function profileNames(): ProfileName[] {
  return Object.keys(profiles) as ProfileName[];
}

/** In any letter case. */
export function profileByName(name: string): Readonly<Quotas> | undefined {
  expectString(name, "name");
  const key = name.toLowerCase();
  return Object.hasOwn(profiles, key) ? profiles[key as ProfileName] : undefined;
}

const MIB = 1 << 20;
const count = aLimit();

export const LIMIT_RULES: Record<keyof Limits, Rule> = {
  stepQuota: count,
  memoryQuotaBytes: count,
  recursionLimit: aLimit({ most: MAX_RECURSION }),
  timeoutMs: aLimit({ whole: false, positive: true }),
  maxSourceBytes: aLimit({ positive: true }),
  maxOutputBytes: count,
  maxHostCalls: count,
  maxCost: aLimit({ whole: false }),
  maxCacheBytes: count,
  maxCacheEntries: count,
  maxConcurrentRuns: aLimit({ positive: true }),
  maxQueuedRuns: count,
};

/** The options have passed `LIMIT_RULES`. */
export function resolveLimits(options: SandboxOptions): Limits {
  const { low } = profiles;
  const profile = options.profile === undefined ? low : profileByName(options.profile);
  if (!profile) {
    const names = profileNames().join(", ");
    throw new RangeError(`unknown profile ${describeValue(options.profile)}; the profiles are ${names}`);
  }
  return {
    stepQuota: (options.stepQuota ?? profile.stepQuota) || low.stepQuota,
    memoryQuotaBytes: (options.memoryQuotaBytes ?? profile.memoryQuotaBytes) || low.memoryQuotaBytes,
    recursionLimit: Math.min((options.recursionLimit ?? profile.recursionLimit) || low.recursionLimit, MAX_RECURSION),
    timeoutMs: options.timeoutMs ?? Unlimited,
    maxSourceBytes: options.maxSourceBytes ?? MIB,
    maxOutputBytes: options.maxOutputBytes ?? MIB,
    maxHostCalls: options.maxHostCalls ?? 10_000,
    maxCost: options.maxCost ?? Unlimited,
    maxCacheBytes: options.maxCacheBytes ?? 16 * MIB,
    maxCacheEntries: options.maxCacheEntries ?? 1000,
    maxConcurrentRuns: options.maxConcurrentRuns ?? 256,
    maxQueuedRuns: options.maxQueuedRuns ?? 1024,
  };
}

const CEILINGS: readonly Ceiling[] = [
  "stepQuota",
  "memoryQuotaBytes",
  "timeoutMs",
  "maxSourceBytes",
  "maxOutputBytes",
  "maxHostCalls",
  "maxCacheBytes",
  "maxCacheEntries",
  "maxQueuedRuns",
];

export function requireCeilings(options: SandboxOptions): void {
  // For a quota, 0 asks for a default.
  const missing = CEILINGS.filter((name) => options[name] == null || (name in profiles.low && options[name] === 0));
  if (missing.length > 0) {
    throw Object.assign(new TypeError(`Sandbox.strict has no defaults for ${missing.join(", ")}`), { missing });
  }
  if (options.profile !== undefined) throw new TypeError("Sandbox.strict takes no profile");
  const lifted = Object.keys(LIMIT_RULES).filter((name) => options[name as keyof Limits] === Unlimited);
  if (lifted.length > 0) throw new RangeError(`Sandbox.strict refuses Unlimited for ${lifted.join(", ")}`);
}
