// The one WebAssembly instance that all sandboxes share, and its replacement when it traps or has grown large.
import { type Exports, instantiate } from "#glue/core";
import { Notice } from "./generated.js";
import type { Configuration } from "./types.js";
import { aLimit, checkOptions } from "./validate.js";
import { Reader } from "./wire/reader.js";
import { TOO_LARGE, type Writer } from "./wire/writer.js";

const MIB = 1 << 20;
/** An inbox of this size stays where it is, so it is asked for once. */
const USUAL_INBOX_BYTES = 64 << 10;

/** What an export returns in place of an answer when a ticket has been evicted. @internal */
export const STALE_POLICY = -1;
/** @internal */
export const STALE_SCRIPT = -2;

/** What the engine needs of a run without suspending it. None of these throws. @internal */
export interface Watcher {
  now(): number;
  randomize(bytes: Uint8Array): boolean;
  mayGoOn(): boolean;
  /** The engine's side of the run is gone: it was evicted, or the engine has trapped. */
  lose(): void;
}

/** A bug of ours has stopped the instance. @internal */
export class Trap extends Error {}

let loadModule: () => WebAssembly.Module;
let module: WebAssembly.Module | undefined;
let current: Engine | undefined;
let enginesMade = 0;
let totalMemoryBytes = Infinity;
let totalCacheBytes: number | undefined;

/** Called by each entry. The module is loaded when it is first needed. */
export function provideModule(load: () => WebAssembly.Module, defaults: Configuration = {}): void {
  loadModule = load;
  totalMemoryBytes = defaults.maxTotalMemoryBytes ?? Infinity;
}

/** Sets the bounds on all sandboxes together. One that is left out stays as it is. */
export function configure(options: Configuration): void {
  checkOptions(options, { maxTotalMemoryBytes: aLimit({ positive: true }), maxTotalCacheBytes: aLimit() });
  totalMemoryBytes = options.maxTotalMemoryBytes ?? totalMemoryBytes;
  totalCacheBytes = options.maxTotalCacheBytes ?? totalCacheBytes;
  current?.applyBounds();
}

/** @internal */
export function totalMemoryBound(): number {
  return totalMemoryBytes;
}

/** @internal */
export function currentEngine(): Engine {
  module ??= loadModule();
  current ??= new Engine(module);
  return current;
}

/** @internal */
export class Engine {
  /** Tickets remember this rather than the engine, so that they do not keep its memory. */
  readonly serial = ++enginesMade;
  /** Sessions that were ended to make room for a run. */
  readonly evicted = new Set<number>();
  sessions = 0;
  trap: Trap | undefined;
  #wasm: Exports["raw"];
  #memory: WebAssembly.Memory;
  #reader: Reader;
  #inbox = 0;
  #inboxRoom = -1;
  #watchers: (Watcher | undefined)[] = [];
  #watched = 0;
  /** The run that the engine is working on. */
  #working: Watcher | undefined;
  #panic: string | undefined;

  constructor(module: WebAssembly.Module) {
    const { raw, memory, attach } = instantiate(module);
    this.#wasm = raw;
    this.#memory = memory;
    this.#reader = new Reader(memory.buffer);
    const embedder = {
      now: () => this.#working?.now(),
      randomize: (bytes: Uint8Array) => this.#working?.randomize(bytes),
      mayGoOn: () => this.#working?.mayGoOn() ?? true,
      evicted: (run: number) => {
        this.evicted.add(run);
        this.#watchers[run]?.lose();
      },
      panicked: (message: string) => {
        this.#panic = message;
      },
    };
    // Scripts never see `Math.random`, and unlike `crypto` it is there at a Worker's global scope.
    attach(embedder, Math.random());
    this.applyBounds();
  }

  applyBounds(): void {
    const cacheBytes = totalCacheBytes ?? Math.min(32 * MIB, totalMemoryBytes / 8);
    this.cross((wasm) => wasm.configure(totalMemoryBytes, cacheBytes));
  }

  /** Calls an export. If it traps, so does everything else that this engine is asked, and the next is a new one. */
  cross<T>(call: (wasm: Exports["raw"]) => T): T {
    this.#expectReady();
    try {
      return call(this.#wasm);
    } catch (thrown) {
      throw this.#fail(thrown);
    }
  }

  /** Copies a message into the engine, and returns its length. */
  post(message: Writer): number {
    const { bytes, length } = message;
    this.#expectReady();
    if (length > this.#inboxRoom || this.#inboxRoom > USUAL_INBOX_BYTES) {
      this.#inboxRoom = Math.max(length, USUAL_INBOX_BYTES);
      this.#inbox = this.cross((wasm) => wasm.inbox(this.#inboxRoom)) >>> 0;
    }
    const address = this.#inbox;
    if (address === 0) {
      this.#inboxRoom = -1;
      throw TOO_LARGE;
    }
    const memory = this.read(0).bytes;
    if (length > 48) memory.set(bytes.subarray(0, length), address);
    else for (let index = 0; index < length; index++) memory[address + index] = bytes[index] as number;
    return length;
  }

  /** Has a run do something, and returns its message. */
  command(watcher: Watcher, run: number, command: number, message?: Writer): Reader {
    const length = message ? this.post(message) : 0;
    this.#expectReady();
    let address: number;
    this.#working = watcher;
    try {
      address = this.#wasm.command(run, command, length);
    } catch (thrown) {
      throw this.#fail(thrown);
    } finally {
      this.#working = undefined;
    }
    return this.read(address);
  }

  read(address: number): Reader {
    // Growing the memory detaches its buffer.
    if (this.#reader.bytes.length === 0) this.#reader = new Reader(this.#memory.buffer);
    this.#reader.position = address >>> 0;
    return this.#reader;
  }

  /** The value of a message that is an answer. */
  answer(address: number): unknown {
    const reader = this.read(address);
    if (reader.byte() === Notice.Mistake) throw new TypeError(reader.text());
    return reader.value();
  }

  watch(run: number, watcher: Watcher): void {
    this.#watchers[run] = watcher;
    this.#watched++;
  }

  unwatch(run: number): void {
    this.#watchers[run] = undefined;
    this.#watched--;
    this.retireIfLarge();
  }

  /** Frees a run or a session. */
  close(run: number): void {
    if (this.evicted.size > 0) this.evicted.delete(run);
    if (!this.trap) this.cross((wasm) => wasm.close(run));
  }

  /** WebAssembly memory never shrinks: the only way to give it back is to drop the instance. */
  retireIfLarge(): void {
    const isLarge = this.read(0).bytes.length > Math.min(128 * MIB, Math.max(totalMemoryBytes * 1.25, 32 * MIB));
    // A session keeps its engine alive, and the bound on total memory cannot span two.
    const isNeeded = this.#watched > 0 || (this.sessions > 0 && totalMemoryBytes < Infinity);
    if (isLarge && !isNeeded && current === this) current = undefined;
  }

  #expectReady(): void {
    if (this.trap) throw this.trap;
    if (this.#working) throw new TypeError("the options now and interrupt must not use a sandbox");
  }

  #fail(cause: unknown): Trap {
    this.trap = new Trap(this.#panic ?? String(cause), { cause });
    if (current === this) current = undefined;
    for (const watcher of this.#watchers) watcher?.lose();
    return this.trap;
  }
}
