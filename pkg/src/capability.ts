import type { Capabilities, CapabilityOptions, Handler } from "./types.js";
import { aBoolean, aFunction, aLimit, checkOptions, expectString, isRecord, mistyped, oneOf } from "./validate.js";

/** Thrown by a handler or a module loader, it raises an error with this message. Other errors' text is kept secret. */
export class CapabilityError extends Error {
  override name = "CapabilityError";
}

/** What `capability` returns. */
export class Capability {
  readonly handler: Handler;
  readonly options: Readonly<CapabilityOptions>;

  constructor(handler: Handler, options: CapabilityOptions) {
    aFunction(handler, "a capability's handler");
    checkOptions(options, RULES);
    if (options.cost === Infinity) throw new RangeError("cost must be finite");
    this.handler = handler;
    this.options = Object.freeze({ ...options });
  }
}

const RULES = {
  signature: expectString,
  description: expectString,
  permission: oneOf("allow", "ask", "deny"),
  cost: aLimit({ whole: false }),
  context: aBoolean,
};

/** Gives a handler a signature, a description, a permission or a cost. */
export function capability(handler: Handler, options: CapabilityOptions = {}): Capability {
  return new Capability(handler, options);
}

/** One function that scripts can call. @internal */
export interface Offer {
  /** Such as `db.find`. */
  name: string;
  handler: Handler;
  /** The handler's `this`. */
  namespace: object | undefined;
  options: CapabilityOptions;
}

/** A function, or a namespace's functions, by top-level name. @internal */
export type Offers = ReadonlyMap<string, Offer | Offer[]>;

const NO_OPTIONS: CapabilityOptions = {};

function offerOf(name: string, given: unknown, namespace?: object): Offer | undefined {
  if (given instanceof Capability) return { name, handler: given.handler, namespace, options: given.options };
  return typeof given === "function" ? { name, handler: given as Handler, namespace, options: NO_OPTIONS } : undefined;
}

/** Merges `capabilities` over `earlier`. A namespace shows only its own enumerable functions. @internal */
export function mergeOffers(earlier: Offers | undefined, capabilities: Capabilities): Offers {
  const offers = new Map(earlier);
  for (const [name, given] of Object.entries(capabilities)) {
    const single = offerOf(name, given);
    if (!single && !isRecord(given)) throw mistyped(`capabilities.${name}`, "a function or an object of them", given);
    const members = () =>
      Object.entries(given).flatMap(([key, value]) => offerOf(`${name}.${key}`, value, given) ?? []);
    offers.set(name, single ?? members());
  }
  return offers;
}
