// Turns the profile and quota flags into a sandbox's options.

import { type Limits, profileByName, profileNames, profiles, Sandbox, Unlimited } from "vibescript-sandbox";
import type { Arguments } from "./arguments.js";
import { UsageError } from "./status.js";

export const defaultProfile = "xhigh";

/** The flag that sets each limit, by the name that a quota error gives the limit. */
export const limitFlags = {
  steps: { flag: "step-quota", option: "stepQuota", parse: parseCount },
  memory: { flag: "memory-quota", option: "memoryQuotaBytes", parse: parseSize },
  recursion: { flag: "recursion-limit", option: "recursionLimit", parse: parseCount },
  output: { flag: "output-limit", option: "maxOutputBytes", parse: parseSize },
} as const;

export type LimitOptions = Partial<Limits>;

/** A developer's own script may be as long, and print as much, as it likes. */
export const ownScriptLimits: LimitOptions = {
  ...profiles[defaultProfile],
  maxOutputBytes: Unlimited,
  maxSourceBytes: Unlimited,
};

export function limitsFrom(given: Arguments): LimitOptions {
  const name = given.get("profile") ?? defaultProfile;
  const quotas = profileByName(name);
  if (!quotas) {
    throw new UsageError(`unknown profile "${name}"; choose from ${profileNames().join(", ")}`);
  }
  // Any other profile is a rehearsal for production, so the library's other limits stay on.
  const limits: LimitOptions = {
    ...(name.toLowerCase() === defaultProfile ? ownScriptLimits : quotas),
  };
  for (const { flag, option, parse } of Object.values(limitFlags)) {
    const text = given.get(flag);
    if (text === undefined) continue;
    limits[option] = text === "-1" ? Unlimited : parse(text, flag);
    try {
      new Sandbox(limits);
    } catch (error) {
      throw new UsageError(`-${flag} ${text}: ${(error as Error).message}`);
    }
  }
  return limits;
}

function parseCount(text: string, flag: string): number {
  if (/^\d+(_\d+)*$|^\d{1,3}(,\d{3})+$/.test(text)) return Number(text.replace(/[_,]/g, ""));
  throw new UsageError(`-${flag} takes a whole number, or -1 for unlimited; found "${text}"`);
}

function parseSize(text: string, flag: string): number {
  const [, amount, prefix, binary] = /^(\d+(?:\.\d+)?) ?([kmg])(i?)b$/i.exec(text) ?? [];
  if (prefix) {
    const power = "kmg".indexOf(prefix.toLowerCase()) + 1;
    return Math.ceil(Number(amount) * (binary ? 1024 : 1000) ** power);
  }
  if (/^\d+(_\d+)* ?b?$/i.test(text)) return Number(text.replace(/\D/g, ""));
  throw new UsageError(`-${flag} takes bytes, a size such as 16MiB, or -1 for unlimited; found "${text}"`);
}
