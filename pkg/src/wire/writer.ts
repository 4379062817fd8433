// Writes messages for the engine, in the format of src/host/wire.
import { Duration, Float, Money } from "../data.js";
import { DEEPEST, LAYOUTS, Tag } from "../generated.js";
import { isPlain } from "../validate.js";

const USUAL_BYTES = 2048;
const MOST_BYTES = 1 << 30;
/** Up to this length, a loop is faster than a call to the encoder. */
const LONGEST_LOOPED = 64;
const WIDE = 255;

/** Thrown when a message outgrows its limit. */
export const TOO_LARGE = Symbol("too large");

/** Thrown from where a value is refused. It gathers its path on the way out. */
class Refusal {
  readonly path: (string | number)[] = [];
  readonly problem: string;
  readonly options: ErrorOptions | undefined;

  constructor(problem: string, options?: ErrorOptions) {
    this.problem = problem;
    this.options = options;
  }

  static from(thrown: unknown): Refusal {
    if (thrown === TOO_LARGE) throw thrown;
    return thrown instanceof Refusal ? thrown : new Refusal("threw an error when it was read", { cause: thrown });
  }

  at(step: string | number): this {
    this.path.push(step);
    return this;
  }

  toError(root: string): TypeError {
    const steps = this.path.reverse().map((step) => {
      if (typeof step === "number") return `[${step}]`;
      return /^[a-z_$][\w$]{0,63}$/i.test(step) ? `.${step}` : `[${JSON.stringify(step.slice(0, 64))}]`;
    });
    if (steps.length > 24) steps.splice(12, steps.length - 24, "…");
    return new TypeError(`${root}${steps.join("")} ${this.problem}`, this.options);
  }
}

let utf8: TextEncoder | undefined;
const spare: Writer[] = [];

/**
 * The bytes are JavaScript's own, not the engine's, because reading a value runs the host's getters, and those may
 * use a sandbox too.
 */
export class Writer {
  bytes = new Uint8Array(USUAL_BYTES);
  length = 0;
  #view = new DataView(this.bytes.buffer);
  #limit = MOST_BYTES;
  /** The lower of the limit and the room in `bytes`. */
  #end = USUAL_BYTES;
  #layouts: string[][] = [];
  #recent = 0;
  /** The collections around the value that is being written. */
  #around: object[] = [];

  /** An empty writer. Releasing it afterwards saves making another. */
  static take(limit = MOST_BYTES): Writer {
    const writer = spare.pop() ?? new Writer();
    writer.#limit = Math.min(limit, MOST_BYTES);
    writer.#end = Math.min(writer.#limit, writer.bytes.length);
    return writer;
  }

  release(): void {
    this.rewind(0);
    if (spare.length < 4 && this.bytes.length <= 1 << 20) spare.push(this);
  }

  /** Takes back what was written from `length` on. */
  rewind(length: number): void {
    this.length = length;
    if (this.#layouts.length > 0) this.#layouts = [];
  }

  /** Returns the position of `count` more bytes. */
  #claim(count: number): number {
    const at = this.length;
    if (at + count > this.#end) this.#grow(at + count);
    this.length = at + count;
    return at;
  }

  #grow(needed: number): void {
    if (needed > this.#limit) throw TOO_LARGE;
    const bytes = new Uint8Array(Math.min(Math.max(needed, this.bytes.length * 2), this.#limit));
    bytes.set(this.bytes.subarray(0, this.length));
    this.bytes = bytes;
    this.#view = new DataView(bytes.buffer);
    this.#end = bytes.length;
  }

  byte(byte: number): void {
    const at = this.#claim(1);
    this.bytes[at] = byte;
  }

  flag(flag: boolean): void {
    this.byte(flag ? 1 : 0);
  }

  number(number: number): void {
    const at = this.#claim(8);
    this.#view.setFloat64(at, number, true);
  }

  size(size: number): void {
    if (size < WIDE) this.byte(size);
    else this.#wideSize(this.#claim(5), size);
  }

  #wideSize(at: number, size: number): void {
    this.bytes[at] = WIDE;
    this.#view.setUint32(at + 1, size, true);
  }

  raw(bytes: Uint8Array): void {
    const at = this.#claim(bytes.length);
    this.bytes.set(bytes, at);
  }

  /** Writes `text` as UTF-8, with U+FFFD for a lone surrogate. Returns its size in bytes. */
  text(text: string): number {
    const { length } = text;
    if (length > LONGEST_LOOPED) return this.#encode(text);
    const at = this.#claim(length + 1);
    const { bytes } = this;
    let union = 0;
    for (let index = 0; index < length; index++) {
      const unit = text.charCodeAt(index);
      union |= unit;
      bytes[at + 1 + index] = unit;
    }
    bytes[at] = length;
    if (union < 0x80) return length;
    this.length = at;
    return this.#encode(text);
  }

  #encode(text: string): number {
    utf8 ??= new TextEncoder();
    const at = this.#claim(5);
    for (let rest = text; rest !== "";) {
      // Enough if the rest is ASCII, and always enough for one more character.
      const from = this.#claim(rest.length + 3);
      const { read, written } = utf8.encodeInto(rest, this.bytes.subarray(from, this.#end));
      this.length = from + written;
      rest = rest.slice(read);
    }
    this.#wideSize(at, this.length - at - 5);
    return this.length - at - 5;
  }

  optionalText(text: string | undefined): void {
    this.flag(text !== undefined);
    if (text !== undefined) this.text(text);
  }

  texts(texts: readonly string[]): void {
    this.size(texts.length);
    for (const text of texts) this.text(text);
  }

  /** Throws a `TypeError` with the path from `name` to what is not data, or `TOO_LARGE`. */
  value(value: unknown, name: string): void {
    try {
      this.#value(value);
    } catch (thrown) {
      this.#around = [];
      throw Refusal.from(thrown).toError(name);
    }
  }

  #value(value: unknown): void {
    if (typeof value === "number") this.#number(value);
    else if (typeof value === "string") {
      this.byte(Tag.String);
      this.#wellFormed(value);
    } else if (typeof value === "boolean") this.byte(value ? Tag.True : Tag.False);
    else if (value === null || value === undefined) this.byte(Tag.Nil);
    else if (typeof value === "object") this.#object(value);
    else if (typeof value === "bigint") {
      this.byte(Tag.Big);
      this.flag(value < 0);
      this.text((value < 0 ? -value : value).toString(16));
    } else throw new Refusal(`is a ${typeof value}, which is not data`);
  }

  #number(number: number): void {
    if ((number | 0) === number) {
      const at = this.#claim(5);
      this.bytes[at] = Tag.Int;
      this.#view.setInt32(at + 1, number, true);
    } else this.#tagged(Number.isSafeInteger(number) ? Tag.Whole : Tag.Float, number);
  }

  #tagged(tag: Tag, number: number): void {
    const at = this.#claim(9);
    this.bytes[at] = tag;
    this.#view.setFloat64(at + 1, number, true);
  }

  #wellFormed(text: string): void {
    if (this.text(text) !== text.length && /\p{Surrogate}/u.test(text)) {
      throw new Refusal("has a lone surrogate, which UTF-8 cannot hold");
    }
  }

  #object(object: object): void {
    const around = this.#around;
    for (let depth = 0; depth < around.length; depth++) {
      if (around[depth] === object) throw new Refusal("contains itself, and a cycle is not data");
    }
    if (around.length > DEEPEST) throw new Refusal(`is nested more than ${DEEPEST} deep`);
    around.push(object);
    if (Array.isArray(object)) this.#array(object);
    else if (!hasToJSON(object) && isPlain(object)) this.#record(object as Record<string, unknown>);
    else this.#uncommon(object);
    around.pop();
  }

  #array(items: readonly unknown[]): void {
    const { length } = items;
    if (length > this.#limit) throw TOO_LARGE;
    this.byte(Tag.Array);
    this.size(length);
    let index = 0;
    try {
      for (; index < length; index++) this.#value(items[index]);
    } catch (thrown) {
      throw Refusal.from(thrown).at(index);
    }
  }

  #record(record: Record<string, unknown>): void {
    const keys = Object.keys(record);
    this.#keys(keys);
    let index = 0;
    try {
      for (; index < keys.length; index++) this.#value(record[keys[index] as string]);
    } catch (thrown) {
      throw Refusal.from(thrown).at(keys[index] as string);
    }
  }

  /** Starts a hash, naming its keys unless an earlier one had the same. */
  #keys(keys: string[]): void {
    const layouts = this.#layouts;
    for (let tried = 0, number = this.#recent; tried < layouts.length; tried++, number++) {
      if (number >= layouts.length) number = 0;
      if (!areSame(layouts[number] as string[], keys)) continue;
      const at = this.#claim(2);
      this.bytes[at] = Tag.Record;
      this.bytes[at + 1] = this.#recent = number;
      return;
    }
    this.#recent = layouts.length < LAYOUTS ? layouts.length : (this.#recent + 1) % LAYOUTS;
    layouts[this.#recent] = keys;
    this.byte(Tag.Keys);
    this.byte(this.#recent);
    this.size(keys.length);
    for (const key of keys) {
      try {
        this.#wellFormed(key);
      } catch (thrown) {
        throw Refusal.from(thrown).at(key);
      }
    }
  }

  #uncommon(object: object): void {
    // Unlike `instanceof`, the tag knows the built-in classes of other realms.
    const tag = Object.prototype.toString.call(object).slice("[object ".length, -1);
    if (object instanceof Float) this.#tagged(Tag.Float, object.value);
    else if (object instanceof Money) {
      this.byte(Tag.Money);
      this.#value(object.cents);
      this.text(object.currency);
    } else if (object instanceof Duration) {
      this.byte(Tag.Duration);
      this.#value(object.seconds);
    } else if (tag === "Date") {
      const time = Date.prototype.getTime.call(object);
      if (Number.isNaN(time)) throw new Refusal("is an invalid Date");
      this.#tagged(Tag.Time, time);
    } else if (tag === "Map") this.#map([...Map.prototype.entries.call(object)]);
    else if (hasToJSON(object)) this.#value(object.toJSON());
    else throw new Refusal(`is an instance of ${object.constructor?.name || tag}, which is not data`);
  }

  #map(entries: [unknown, unknown][]): void {
    const keys = entries.map(([key]) => {
      if (typeof key === "string") return key;
      throw new Refusal(`is a Map with a key of type ${typeof key}, and a hash's keys are strings`);
    });
    this.#keys(keys);
    for (const [key, value] of entries) {
      try {
        this.#value(value);
      } catch (thrown) {
        throw Refusal.from(thrown).at(key as string);
      }
    }
  }
}

function hasToJSON(object: object): object is { toJSON(): unknown } {
  return typeof (object as { toJSON?: unknown }).toJSON === "function";
}

function areSame(known: readonly string[], keys: readonly string[]): boolean {
  if (known.length !== keys.length) return false;
  for (let index = 0; index < keys.length; index++) if (known[index] !== keys[index]) return false;
  return true;
}
