// A sandbox's options, or one run's over them, checked and merged.
import { mergeOffers, type Offer, type Offers } from "./capability.js";
import { currentEngine, type Engine, STALE_POLICY } from "./engine.js";
import { Permission } from "./generated.js";
import { LIMIT_RULES, resolveLimits } from "./limits.js";
import { Gate } from "./run/gate.js";
import type { Environment, Limits, SandboxOptions } from "./types.js";
import {
  aBoolean,
  aFunction,
  aLimit,
  anObject,
  anObjectOfStrings,
  checkOptions,
  expectString,
  isRecord,
  must,
  oneOf,
  type Rule,
  type Rules,
} from "./validate.js";
import { Writer } from "./wire/writer.js";

/** Milliseconds since the Unix epoch, or NaN. */
export function toInstant(time: unknown): number {
  const isDate = Object.prototype.toString.call(time) === "[object Date]";
  return isDate || typeof time === "number" ? new Date(time as number).getTime() : NaN;
}

const patterns = must(
  "an array of strings",
  (list) => Array.isArray(list) && list.every((item) => typeof item === "string"),
);

const ENVIRONMENT_RULES: Record<keyof Environment, Rule> = {
  globals: anObject,
  capabilities: anObject,
  approve: aFunction,
  modules: (value, name) => typeof value === "function" || anObjectOfStrings(value, name),
  moduleAllowList: patterns,
  moduleDenyList: patterns,
  now: must(
    "a valid Date, a number or a function",
    (now) => typeof now === "function" || !Number.isNaN(toInstant(now)),
  ),
  seed: must(
    "a finite number, a bigint or a string",
    (seed) => Number.isFinite(seed) || /^(bigint|string)$/.test(typeof seed),
  ),
  timeZone: expectString,
  onOutput: aFunction,
  onCall: aFunction,
};

const SANDBOX_RULES: Rules = { profile: expectString, ...LIMIT_RULES, ...ENVIRONMENT_RULES };
export const COMPILE_RULES: Rules = { filename: expectString, inputs: anObjectOfStrings, returns: expectString };
export const CHECK_RULES: Rules = { ...COMPILE_RULES, ...ENVIRONMENT_RULES };
export const RUN_RULES: Rules = {
  ...ENVIRONMENT_RULES,
  signal: must("an AbortSignal", (signal) => isRecord(signal) && typeof signal.addEventListener === "function"),
  interrupt: aFunction,
  keepOutput: aBoolean,
  as: oneOf("display", "text"),
  returns: expectString,
};
export const SOURCE_RULES: Rules = { ...RUN_RULES, ...COMPILE_RULES };
export const CALL_RULES: Rules = { ...RUN_RULES, keywords: anObject };
export const BATCH_RULES: Rules = { ...RUN_RULES, rowStepQuota: aLimit({ positive: true }) };

/** In the order that src/host/policy.rs reads them. */
const ENGINE_LIMITS = [
  "stepQuota",
  "memoryQuotaBytes",
  "recursionLimit",
  "maxSourceBytes",
  "maxOutputBytes",
  "maxHostCalls",
  "maxCost",
  "maxCacheBytes",
  "maxCacheEntries",
] as const;
const PERMISSIONS = { allow: Permission.Allow, ask: Permission.Ask, deny: Permission.Deny };
const NONE: readonly never[] = [];

/** What the engine enforces. It is sent when first needed, and again if the engine has dropped it. */
export class Policy {
  readonly limits: Limits;
  readonly timeZone: string | undefined;
  /** In the order by which the engine numbers them. */
  readonly functions: readonly Offer[];
  readonly offers: Offers | undefined;
  #allowLists: readonly (readonly string[])[];
  #denyList: readonly string[];
  #engine = 0;
  #ticket = 0;

  constructor(limits: Limits, options: Environment, base?: Policy) {
    const { capabilities, moduleAllowList, moduleDenyList, timeZone } = options;
    const [allowLists, denyList] = base ? [base.#allowLists, base.#denyList] : [NONE, NONE];
    this.limits = limits;
    this.timeZone = timeZone ?? base?.timeZone;
    this.offers = capabilities ? mergeOffers(base?.offers, capabilities) : base?.offers;
    this.functions = this.offers ? [...this.offers.values()].flat() : NONE;
    this.#allowLists = moduleAllowList ? [...allowLists, [...moduleAllowList]] : allowLists;
    this.#denyList = moduleDenyList ? [...denyList, ...moduleDenyList] : denyList;
    // Only the engine can tell a wrong signature, name or zone, and the host should hear of it now.
    if (capabilities || timeZone !== undefined) this.#send(currentEngine());
  }

  /** Calls an export that takes this policy's ticket. */
  use(engine: Engine, call: (ticket: number) => number): number {
    if (this.#engine !== engine.serial) this.#send(engine);
    const result = call(this.#ticket);
    if (result !== STALE_POLICY) return result;
    this.#send(engine);
    return call(this.#ticket);
  }

  #send(engine: Engine): void {
    const message = Writer.take();
    this.#write(message);
    const length = engine.post(message);
    message.release();
    this.#ticket = engine.answer(engine.cross((wasm) => wasm.declare(length))) as number;
    this.#engine = engine.serial;
  }

  #write(message: Writer): void {
    for (const name of ENGINE_LIMITS) message.number(this.limits[name]);
    message.optionalText(this.timeZone);
    message.texts(this.#denyList);
    message.size(this.#allowLists.length);
    for (const list of this.#allowLists) message.texts(list);

    const writeTerms = ({ options }: Offer) => {
      message.optionalText(options.signature);
      message.byte(PERMISSIONS[options.permission ?? "allow"]);
      message.number(options.cost ?? 0);
    };
    message.size(this.offers?.size ?? 0);
    for (const [name, offered] of this.offers ?? NONE) {
      message.text(name);
      message.flag(Array.isArray(offered));
      if (!Array.isArray(offered)) {
        writeTerms(offered);
        continue;
      }
      message.size(offered.length);
      for (const member of offered) {
        message.text(member.name.slice(name.length + 1));
        writeTerms(member);
      }
    }
  }
}

let sandboxesMade = 0;

export class Setup {
  readonly limits: Limits;
  readonly policy: Policy;
  /** Whose share of the compile cache is used. */
  readonly owner: number;
  readonly gate: Gate;
  readonly globals: object | undefined;
  /** Where to look for a module, in order. */
  readonly modules: readonly NonNullable<Environment["modules"]>[];
  readonly approve: Environment["approve"];
  readonly now: Environment["now"];
  readonly seed: Environment["seed"];
  readonly onOutput: Environment["onOutput"];
  readonly onCall: Environment["onCall"];

  constructor(options: SandboxOptions, base?: Setup) {
    if (!base) checkOptions(options, SANDBOX_RULES);
    const { globals, modules, capabilities, moduleAllowList, moduleDenyList, timeZone } = options;
    const isPolicyKept = base && !capabilities && !moduleAllowList && !moduleDenyList && timeZone === undefined;
    this.limits = base?.limits ?? resolveLimits(options);
    this.policy = isPolicyKept ? base.policy : new Policy(this.limits, options, base?.policy);
    this.owner = base?.owner ?? ++sandboxesMade >>> 0;
    this.gate = base?.gate ?? new Gate(this.limits);
    this.globals = globals && base?.globals ? { ...base.globals, ...globals } : (globals ?? base?.globals);
    this.modules = modules ? [modules, ...(base?.modules ?? NONE)] : (base?.modules ?? NONE);
    this.approve = options.approve ?? base?.approve;
    this.now = options.now ?? base?.now;
    this.seed = options.seed ?? base?.seed;
    this.onOutput = options.onOutput ?? base?.onOutput;
    this.onCall = options.onCall ?? base?.onCall;

    for (const name of (this.globals && this.policy.offers?.keys()) ?? NONE) {
      if (Object.hasOwn(this.globals ?? {}, name))
        throw new TypeError(`${name} is both in globals and in capabilities`);
    }
  }

  /** This setup with one run's options over it. */
  with(options: Environment | undefined, rules: Rules): Setup {
    if (options === undefined) return this;
    checkOptions(options, rules);
    return new Setup(options, this);
  }
}
