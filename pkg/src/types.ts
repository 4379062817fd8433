// The shapes of the public API.
import type { Capability } from "./capability.js";
import type { LADDER } from "./generated.js";

export type ProfileName = keyof typeof LADDER;

/** For each: a positive number is the limit, `0` is the `low` profile's, and `Unlimited` lifts it. */
export interface Quotas {
  /** A step is about four syntax nodes, one element visited or 64 bytes copied. */
  stepQuota: number;
  /** Bytes that a run may hold at once. */
  memoryQuotaBytes: number;
  /** Frames of functions and methods. `Unlimited` gives the hard cap of 1,000,000. */
  recursionLimit: number;
}

export interface Limits extends Quotas {
  /** One run, waits included. Unlimited by default. */
  timeoutMs: number;
  /** A script or a module. 1 MiB by default. */
  maxSourceBytes: number;
  /** The output of one run. 1 MiB by default. */
  maxOutputBytes: number;
  /** Capability calls in one run. 10,000 by default. */
  maxHostCalls: number;
  /** The sum of those calls' declared costs. Unlimited by default. */
  maxCost: number;
  /** Compiled scripts kept. 16 MiB by default. */
  maxCacheBytes: number;
  /** Compiled scripts kept. 1,000 by default. */
  maxCacheEntries: number;
  /** Async runs under way. 256 by default. */
  maxConcurrentRuns: number;
  /** Async runs waiting for a place. 1,024 by default. */
  maxQueuedRuns: number;
}

// biome-ignore lint/suspicious/noExplicitAny: a script may pass anything, and the handler says what it expects.
export type Handler = (...args: any[]) => unknown;

export interface CapabilityOptions {
  /** As after the name in a `def`, such as `(table: string, id: int) -> bool`. Enforced both ways. */
  signature?: string;
  description?: string;
  /** `allow` by default. `ask` goes to `approve`, and is denied if there is none. */
  permission?: "allow" | "ask" | "deny";
  /** Counted against `maxCost`. */
  cost?: number;
  /** Passes a `CallContext` before the script's arguments. */
  context?: boolean;
}

export interface CallContext {
  /** The call's `id`, for use as an idempotency key. */
  id: string;
  /** Fires when the run is aborted or times out. */
  signal: AbortSignal;
}

/** Functions, and namespaces of them. */
export type Capabilities = Record<string, Handler | Capability | Record<string, Handler | Capability> | object>;

export interface HostCall {
  /** Unique, and the same after a resume. */
  id: string;
  /** Such as `db.remove`. */
  name: string;
  args: unknown[];
  /** The call as a script would write it. Long arguments are cut short with `…`. */
  display: string;
}

/** `interrupted` means that the run ended while the handler or the approver was still at work. */
export type CallStatus = "ok" | "error" | "denied" | "deferred" | "interrupted";

/** Gives the source at a normalized path such as `billing/fees.vibe`, or nothing if there is no such file. */
export type ModuleLoader = (path: string) => string | null | undefined | PromiseLike<string | null | undefined>;

/** What may be given to a sandbox, or to one run. */
export interface Environment {
  /** Named data, visible everywhere in the script. */
  globals?: object | undefined;
  capabilities?: Capabilities | undefined;
  /** Decides on calls whose permission is `ask`. Only `true` approves; `"defer"` pauses the run. */
  approve?: ((call: HostCall) => boolean | "defer" | PromiseLike<boolean | "defer">) | undefined;
  modules?: Readonly<Record<string, string>> | ModuleLoader | undefined;
  /** Globs over normalized paths. A run's list narrows the sandbox's. */
  moduleAllowList?: readonly string[] | undefined;
  /** Wins over the allow list. */
  moduleDenyList?: readonly string[] | undefined;
  /** The clock, in milliseconds since the Unix epoch if it is a number. */
  now?: Date | number | (() => Date | number) | undefined;
  /** Makes all randomness repeatable. */
  seed?: number | bigint | string | undefined;
  /** The local zone, such as `Europe/Paris`. UTC by default, never the machine's. */
  timeZone?: string | undefined;
  onOutput?: ((text: string, stream: "stdout" | "stderr") => void) | undefined;
  /** Told of each capability call once its fate is known. */
  onCall?: ((call: HostCall & { status: CallStatus }) => void) | undefined;
}

type Optional<T> = { [Name in keyof T]?: T[Name] | undefined };

export interface SandboxOptions extends Optional<Limits>, Environment {
  /** In any letter case. `low` by default. */
  profile?: ProfileName | (string & {}) | undefined;
}

/** The limits that an attacker would calibrate against. */
export type Ceiling = Exclude<keyof Limits, "recursionLimit" | "maxConcurrentRuns" | "maxCost">;

export type StrictOptions = Pick<Limits, Ceiling> & Omit<SandboxOptions, Ceiling | "profile">;

export interface CompileOptions {
  /** Names the script in errors. */
  filename?: string | undefined;
  /** Declares globals and their types, as the language spells them: `{ price: "float", qty: "int?" }`. */
  inputs?: Readonly<Record<string, string>> | undefined;
  /** The type of the result. */
  returns?: string | undefined;
}

export interface RunOptions extends Environment {
  signal?: AbortSignal | undefined;
  /** Polled while the script computes, even inside a long builtin. `true` ends the run as `aborted`. */
  interrupt?: (() => boolean) | undefined;
  /** `false` leaves `output` and `stderr` empty, for a host that takes them from `onOutput`. */
  keepOutput?: boolean | undefined;
  /** Makes `value` a string: what a REPL shows, or the text form (with `null` for nil). */
  as?: "display" | "text" | undefined;
  /** The type of the result, in place of the one that the script was compiled with. */
  returns?: string | undefined;
}

export interface SourceOptions extends RunOptions, CompileOptions {}

export interface CallOptions extends RunOptions {
  keywords?: object | undefined;
}

export interface BatchOptions extends RunOptions {
  /** A row that needs more steps than this fails alone. */
  rowStepQuota?: number | undefined;
}

export interface Usage {
  steps: number;
  peakMemoryBytes: number;
  peakDepth: number;
  hostCalls: number;
  cost: number;
}

export type QuotaName =
  "steps" | "memory" | "recursion" | "time" | "source" | "output" | "result" | "hostCalls" | "cost" | "queue";

export interface Frame {
  function: string;
  file?: string;
  line: number;
  column: number;
}

/** Plain data, safe to `JSON.stringify` and to show to the script's author. */
export interface ScriptError {
  kind: "compile" | "runtime" | "quota" | "denied" | "aborted" | "paused" | "state" | "internal";
  /** The script's error class, or `CompileError`. */
  type: string;
  message: string;
  file?: string;
  /** From 1. */
  line?: number;
  /** From 1, in UTF-16 units. */
  column?: number;
  codeFrame?: string;
  /** Innermost first. A long trace keeps its two ends. */
  frames?: Frame[];
  /** For a compile error, the code that `check` would give it. */
  code?: string;
  quota?: QuotaName;
  limit?: number;
  /** What a capability threw. It is not enumerable. */
  cause?: unknown;
}

export type Result<T = unknown> = { ok: true; value: T } | { ok: false; error: ScriptError };

export interface Paused {
  /** For `resume`. It is secret and trusted, and must be claimed once. */
  state: string;
  call: HostCall;
}

export type Outcome<T = unknown> = ({ ok: true; value: T } | { ok: false; error: ScriptError; paused?: Paused }) & {
  output: string;
  stderr: string;
  usage: Usage;
};

/** `rows` holds the rows that were finished, whichever way the batch ended. */
export type BatchOutcome<T = unknown> = Outcome<null> & { rows: Result<T>[] };

export interface SourceRange {
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

export interface Diagnostic extends SourceRange {
  severity: "error" | "warning";
  code: string;
  message: string;
  /** Replacing this range with `text` repairs the mistake. */
  fix?: SourceRange & { title: string; text: string };
}

/** A name that the host gives to scripts. */
export interface Declaration {
  /** `rate`, or `db.find` for a function in a namespace. */
  name: string;
  isFunction: boolean;
  /** A type, or a function's signature. */
  annotation?: string;
  description?: string;
}

export interface FunctionInfo {
  name: string;
  signature: string;
}

/** Bounds on all sandboxes together. */
export interface Configuration {
  /** The memory of all runs: 80 MiB in the edge builds, and Unlimited elsewhere. */
  maxTotalMemoryBytes?: number | undefined;
  /** Compiled scripts kept: 32 MiB, or an eighth of `maxTotalMemoryBytes` if that is less. */
  maxTotalCacheBytes?: number | undefined;
}
