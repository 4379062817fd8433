// The script's values that JavaScript has no type for.
import { describeValue, expectString, mistyped } from "./validate.js";

/** A 64-bit int: a number where that is exact, and a bigint beyond. */
function int64(value: unknown, name: string): number | bigint {
  if (typeof value === "number") {
    if (Number.isSafeInteger(value)) return value + 0;
    throw new RangeError(`${name} must be a whole number, not ${value}`);
  }
  if (typeof value !== "bigint") throw mistyped(name, "a number or a bigint", value);
  if (BigInt.asIntN(64, value) !== value) throw new RangeError(`${name} must fit 64 bits`);
  return Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

/** An exact amount, counted in hundredths in every currency. */
export class Money {
  /** A bigint only beyond `Number.MAX_SAFE_INTEGER`. */
  readonly cents: number | bigint;
  /** Three upper-case letters. */
  readonly currency: string;

  constructor(cents: number | bigint, currency: string) {
    this.cents = int64(cents, "cents");
    expectString(currency, "currency");
    if (!/^[a-z]{3}$/i.test(currency)) {
      throw new RangeError(`currency must be three letters, not ${describeValue(currency)}`);
    }
    this.currency = currency.toUpperCase();
    Object.freeze(this);
  }

  /** Reads text such as `12.50 USD`. */
  static parse(text: string): Money {
    return parseMoney(text);
  }

  /** Such as `12.50 USD`. */
  toString(): string {
    const digits = String(this.cents).replace("-", "").padStart(3, "0");
    return `${this.cents < 0 ? "-" : ""}${digits.slice(0, -2)}.${digits.slice(-2)} ${this.currency}`;
  }

  /** The text that `Money.parse` reads. */
  toJSON(): string {
    return this.toString();
  }
}

function parseMoney(text: string): Money {
  expectString(text, "text");
  const parts = /^([-+]?)(?=\.?\d)(\d{0,30})(?:\.(\d{0,2}))?\s+([a-z]{3})$/i.exec(text.trim());
  if (!parts) throw new RangeError(`money is written like "12.50 USD", not ${describeValue(text)}`);
  const [, sign, units, hundredths = "", currency = ""] = parts;
  return new Money(BigInt(`${sign}${units}${hundredths.padEnd(2, "0")}`), currency);
}

/** A length of time, in whole seconds. */
export class Duration {
  /** A bigint only beyond `Number.MAX_SAFE_INTEGER`. */
  readonly seconds: number | bigint;

  constructor(seconds: number | bigint) {
    this.seconds = int64(seconds, "seconds");
    Object.freeze(this);
  }

  toJSON(): { seconds: number | string } {
    return { seconds: typeof this.seconds === "bigint" ? String(this.seconds) : this.seconds };
  }
}

/** What `float` returns. */
export class Float {
  readonly value: number;

  constructor(value: number) {
    if (typeof value !== "number") throw mistyped("a float's value", "a number", value);
    this.value = value;
    Object.freeze(this);
  }

  toJSON(): number {
    return this.value;
  }
}

/** Marks a number as a float even if it is whole: JavaScript cannot tell 7 from 7.0. */
export function float(value: number): Float {
  return new Float(value);
}
