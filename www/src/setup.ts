// What a link or a draft holds. The stored form is versioned: every later release must read it.

import type { ProfileName, Quotas } from "vibescript-sandbox";

declare const PROFILES: Record<ProfileName, Quotas>;
export const profiles = PROFILES;

export interface Setup {
  source: string;
  /** JSON as it was typed, so that a half-written input survives too. */
  input: string;
  profile: ProfileName;
  overrides: Partial<Quotas>;
}

export const blankSetup: Setup = { source: "", input: "", profile: "low", overrides: {} };

const version = 1;

/** JSON has no infinity. */
const unlimited = "unlimited";

export function serialize({ source, input, profile, overrides }: Setup): string {
  const limits = Object.entries(overrides).map(([name, limit]) => [name, limit === Infinity ? unlimited : limit]);
  return JSON.stringify({ version, source, input, profile, overrides: Object.fromEntries(limits.sort()) });
}

export class NewerFormatError extends Error {}

/** The text may come from anyone, so nothing in it is taken on trust. */
export function deserialize(text: string): Setup {
  const stored = JSON.parse(text);
  if (stored.version > version) throw new NewerFormatError();
  const { source, input, profile, overrides } = stored;
  if (stored.version !== version || [source, input, profile].some((field) => typeof field !== "string")) {
    throw new TypeError("not a set-up");
  }
  if (!Object.hasOwn(profiles, profile)) throw new TypeError("unknown profile");

  const setup: Setup = { source, input, profile, overrides: {} };
  for (const quota of Object.keys(profiles.low) as (keyof Quotas)[]) {
    const limit = overrides[quota];
    if (limit === unlimited) setup.overrides[quota] = Infinity;
    else if (Number.isSafeInteger(limit) && limit > 0) setup.overrides[quota] = limit;
    else if (limit !== undefined) throw new TypeError(`bad ${quota}`);
  }
  return setup;
}

/** The input pane's text as a script's globals. */
export function parseInput(input: string): Record<string, unknown> {
  if (input.trim() === "") return {};
  let globals: unknown;
  try {
    globals = JSON.parse(input.replace(/^\uFEFF/, ""));
  } catch (error) {
    throw new TypeError(`The input is not valid JSON: ${(error as Error).message}`);
  }
  if (typeof globals !== "object" || globals === null || Array.isArray(globals)) {
    throw new TypeError('The input must be an object, such as { "rows": [1, 2] }: each key becomes a global.');
  }
  return globals as Record<string, unknown>;
}
