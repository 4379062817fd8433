// The host's own mistakes are the only thing that throws. Each message names the option.

export function describeValue(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value);
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  return Array.isArray(value) ? "an array" : "an object";
}

export function mistyped(name: string, expected: string, found: unknown): TypeError {
  return new TypeError(`${name} must be ${expected}, not ${describeValue(found)}`);
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Whether `value` was made by an object literal, in this realm or another. */
export function isPlain(value: object): boolean {
  const prototype = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null || Object.getPrototypeOf(prototype) === null;
}

export function expectString(value: unknown, name: string): asserts value is string {
  if (typeof value !== "string") throw mistyped(name, "a string", value);
}

/** Checks one option that is not `undefined`. */
export type Rule = (value: unknown, name: string) => void;
export type Rules = Readonly<Record<string, Rule>>;

export function must(expected: string, isValid: (value: unknown) => boolean): Rule {
  return (value, name) => {
    if (!isValid(value)) throw mistyped(name, expected, value);
  };
}

export const aFunction = must("a function", (value) => typeof value === "function");
export const aBoolean = must("a boolean", (value) => typeof value === "boolean");
export const anObject = must("a plain object", (value) => isRecord(value) && isPlain(value));

export function oneOf(...choices: string[]): Rule {
  return must(`one of ${choices.map(describeValue).join(", ")}`, (value) => choices.includes(value as string));
}

export const anObjectOfStrings: Rule = (value, name) => {
  anObject(value, name);
  for (const [key, text] of Object.entries(value as object)) expectString(text, `${name}.${key}`);
};

/** A number from 0 up to `Unlimited`. */
export function aLimit({ whole = true, positive = false, most = Infinity } = {}): Rule {
  return (value, name) => {
    if (typeof value !== "number") throw mistyped(name, "a number", value);
    if (value === Infinity) return;
    if (!(positive ? value > 0 : value >= 0) || value > most || (whole && !Number.isInteger(value))) {
      const range = most < Infinity ? `from 0 to ${most}` : positive ? "above 0" : "of 0 or more";
      throw new RangeError(`${name} must be a ${whole ? "whole " : ""}number ${range}, or Unlimited, not ${value}`);
    }
  };
}

export function checkOptions(options: unknown, rules: Rules): void {
  if (!isRecord(options)) throw mistyped("options", "an object", options);
  for (const name in options) {
    if (!Object.hasOwn(rules, name)) {
      throw new TypeError(`unknown option "${name}"; the options here are ${Object.keys(rules).join(", ")}`);
    }
    const value = options[name];
    if (value !== undefined) rules[name]?.(value, name);
  }
}
