// Reads the engine's messages, in the format of src/host/wire, straight from its memory.
import { Duration, Money } from "../data.js";
import { Tag } from "../generated.js";

/** Up to this length, a loop is faster than a call to the decoder. */
const LONGEST_LOOPED = 32;
const KEYS_KEPT = 1024;

interface Key {
  name: string;
  /** Whether assigning it could reach `Object.prototype`, as `__proto__` would. */
  isInherited: boolean;
}

let utf8: TextDecoder | undefined;
/** Short ASCII keys by a hash of their bytes. A string that has been a key before is much quicker to use as one. */
const knownKeys: (Key | undefined)[] = new Array(KEYS_KEPT);

export class Reader {
  position = 0;
  bytes: Uint8Array;
  #view: DataView;
  #layouts: Key[][] = [];

  constructor(buffer: ArrayBuffer) {
    this.bytes = new Uint8Array(buffer);
    this.#view = new DataView(buffer);
  }

  byte(): number {
    return this.bytes[this.position++] as number;
  }

  number(): number {
    this.position += 8;
    return this.#view.getFloat64(this.position - 8, true);
  }

  size(): number {
    const small = this.byte();
    if (small < 255) return small;
    this.position += 4;
    return this.#view.getUint32(this.position - 4, true);
  }

  /** A view, which lasts until the engine is next called. */
  raw(): Uint8Array {
    const size = this.size();
    this.position += size;
    return this.bytes.subarray(this.position - size, this.position);
  }

  /** Bytes that are not UTF-8 become U+FFFD. */
  text(): string {
    const size = this.size();
    if (size === 0) return "";
    const { bytes, position: start } = this;
    const end = start + size;
    this.position = end;
    if (size <= LONGEST_LOOPED) {
      let text = "";
      let union = 0;
      let at = start;
      for (; at + 4 <= end; at += 4) {
        const word = this.#view.getInt32(at, true);
        union |= word;
        text += String.fromCharCode(word & 0xff, (word >> 8) & 0xff, (word >> 16) & 0xff, word >>> 24);
      }
      for (; at < end; at++) {
        union |= bytes[at] as number;
        text += String.fromCharCode(bytes[at] as number);
      }
      if ((union & 0x80808080) === 0) return text;
    }
    utf8 ??= new TextDecoder("utf-8", { ignoreBOM: true });
    return utf8.decode(bytes.subarray(start, end));
  }

  value(): unknown {
    switch (this.byte() as Tag) {
      case Tag.Nil:
        return null;
      case Tag.False:
        return false;
      case Tag.True:
        return true;
      case Tag.Int:
        this.position += 4;
        return this.#view.getInt32(this.position - 4, true);
      case Tag.Whole:
      case Tag.Float:
        return this.number();
      case Tag.Big:
        return BigInt(this.byte() ? -1 : 1) * BigInt(`0x${this.text()}`);
      case Tag.String:
        return this.text();
      case Tag.Array:
        return this.#array();
      case Tag.Keys:
        return this.#record(this.#layout());
      case Tag.Record:
        return this.#record(this.#layouts[this.byte()] as Key[]);
      case Tag.Time:
        return new Date(this.number());
      case Tag.Money:
        return new Money(this.value() as number, this.text());
      case Tag.Duration:
        return new Duration(this.value() as number);
      case Tag.Absent:
        return undefined;
    }
  }

  #array(): unknown[] {
    const items: unknown[] = [];
    for (let left = this.size(); left > 0; left--) items.push(this.value());
    return items;
  }

  #record(keys: readonly Key[]): object {
    const record: Record<string, unknown> = {};
    for (let index = 0; index < keys.length; index++) {
      const { name, isInherited } = keys[index] as Key;
      const value = this.value();
      if (!isInherited) record[name] = value;
      else Object.defineProperty(record, name, { value, writable: true, enumerable: true, configurable: true });
    }
    return record;
  }

  #layout(): Key[] {
    const keys: Key[] = [];
    this.#layouts[this.byte()] = keys;
    for (let left = this.size(); left > 0; left--) keys.push(this.#key());
    return keys;
  }

  #key(): Key {
    const { bytes } = this;
    const size = bytes[this.position] as number;
    if (size > LONGEST_LOOPED) return keyNamed(this.text());
    const start = this.position + 1;
    let hash = size;
    for (let index = 0; index < size; index++) hash = (hash * 31 + (bytes[start + index] as number)) & (KEYS_KEPT - 1);

    const known = knownKeys[hash];
    if (known?.name.length === size) {
      let same = 0;
      while (same < size && known.name.charCodeAt(same) === bytes[start + same]) same++;
      if (same === size) {
        this.position = start + size;
        return known;
      }
    }
    const key = keyNamed(this.text());
    if (key.name.length === size) knownKeys[hash] = key;
    return key;
  }
}

function keyNamed(name: string): Key {
  return { name, isInherited: name in Object.prototype };
}
