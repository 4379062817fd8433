// Formatting, completion and hover text for editors. They live in a WebAssembly module of their own, loaded on first
// use, so that a host that only runs scripts does not carry them.
import { type Exports, instantiate, type Surroundings } from "#glue/tools";
import { loadModule } from "#loader";
import type { Diagnostic, Sandbox } from "./index.js";

/** What a script will find around it when it runs. */
export interface Host {
  /** Supplies its globals and capabilities. */
  sandbox?: Sandbox;
  /** Names and their types, as `compile` takes them. */
  inputs?: Record<string, string>;
  /** Other names that are defined, such as a session's variables. */
  variables?: readonly string[];
}

export type CompletionKind =
  "variable" | "function" | "method" | "property" | "constant" | "class" | "enum" | "namespace" | "type" | "keyword";

export interface CompletionItem {
  label: string;
  kind: CompletionKind;
  /** A signature, or a name with its type. */
  detail?: string;
  /** Markdown. */
  documentation?: string;
}

export interface Completions {
  /** An item replaces the text from here to the cursor. */
  from: number;
  items: CompletionItem[];
}

export interface Hover {
  from: number;
  to: number;
  signature: string;
  /** Markdown; empty when there is none. */
  documentation: string;
}

export type Formatted = { ok: true; text: string } | { ok: false; error: Diagnostic };

/** An instance whose memory has grown past this is dropped, since WebAssembly never gives memory back. */
const LARGE_MEMORY_BYTES = 32 << 20;

let compiled: WebAssembly.Module | undefined;
let idle: Exports | undefined;

/** An instance that throws is not used again. */
function withTools<T>(source: string, use: (wasm: Exports) => T): T {
  if (typeof source !== "string") throw new TypeError("source must be a string");
  compiled ??= loadModule();
  const wasm = idle ?? instantiate(compiled);
  idle = undefined;
  const result = use(wasm);
  if (wasm.memory.buffer.byteLength <= LARGE_MEMORY_BYTES) idle = wasm;
  return result;
}

function atCursor<T>(source: string, offset: number, host: Host, ask: (surroundings: Surroundings) => T): T {
  return withTools(source, (wasm) => {
    if (!Number.isInteger(offset) || offset < 0 || offset > source.length) {
      throw new RangeError(`offset must be a whole number from 0 to ${source.length}`);
    }
    const surroundings = new wasm.Surroundings();
    for (const name of host.variables ?? []) surroundings.declare(name, false);
    for (const { name, isFunction, annotation, description } of host.sandbox?.declarations() ?? []) {
      surroundings.declare(name, isFunction, annotation, description);
    }
    for (const [name, type] of Object.entries(host.inputs ?? {})) surroundings.declare(name, false, type);
    return ask(surroundings);
  });
}

/** Indents and trims a script. Comments, meaning and line numbers are kept; a syntax error is returned. */
export function format(source: string): Formatted {
  const result: string | [Diagnostic] = JSON.parse(withTools(source, (wasm) => wasm.format(source)));
  return typeof result === "string" ? { ok: true, text: result } : { ok: false, error: result[0] };
}

/** The names that could finish the word at `offset`, an index into `source`. The source may be half typed. */
export function complete(source: string, offset: number, host: Host = {}): Completions {
  return JSON.parse(atCursor(source, offset, host, (surroundings) => surroundings.complete(source, offset)));
}

/** Describes the name at `offset`, an index into `source`. */
export function hover(source: string, offset: number, host: Host = {}): Hover | undefined {
  const found = atCursor(source, offset, host, (surroundings) => surroundings.hover(source, offset));
  return found === undefined ? undefined : JSON.parse(found);
}

/** Whether the source ends too early, so that a REPL should read another line. */
export function isIncomplete(source: string): boolean {
  return withTools(source, (wasm) => wasm.isIncomplete(source));
}
