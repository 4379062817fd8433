// What the host gives to scripts, as the checker, editors and a model's prompt are told it.
import type { Offer } from "./capability.js";
import { Duration, Float, Money } from "./data.js";
import { currentEngine, Trap } from "./engine.js";
import { internalError } from "./errors.js";
import { findModule } from "./run/modules.js";
import { withoutWaiting } from "./run/work.js";
import type { Setup } from "./setup.js";
import type { Source } from "./source.js";
import type { Declaration, Diagnostic, ScriptError } from "./types.js";
import { isPlain } from "./validate.js";
import type { Writer } from "./wire/writer.js";

/** Beyond this many files, the checker assumes that a required one may define anything. */
const MOST_MODULES_CHECKED = 64;

const TYPES_BY_TYPEOF: Record<string, string> = { string: "string", boolean: "bool", number: "number", bigint: "int" };

/** The type of a global's value, where a glance can tell. */
function typeOf(value: unknown): string | undefined {
  if (typeof value !== "object" || value === null) return TYPES_BY_TYPEOF[typeof value];
  if (Array.isArray(value)) return "array";
  if (value instanceof Money) return "money";
  if (value instanceof Duration) return "duration";
  if (value instanceof Float) return "float";
  if (value instanceof Date) return "time";
  return isPlain(value) && !("toJSON" in value) ? "hash" : undefined;
}

function declare(name: string, isFunction: boolean, annotation?: string, description?: string): Declaration {
  return { name, isFunction, ...(annotation && { annotation }), ...(description && { description }) };
}

function globalsOf({ globals = {} }: Setup): Declaration[] {
  return Object.entries(globals).map(([name, value]) => declare(name, false, typeOf(value)));
}

export function declarationsOf(setup: Setup): Declaration[] {
  const declareOffer = ({ name, options }: Offer) => declare(name, true, options.signature, options.description);
  return [...globalsOf(setup), ...setup.policy.functions.map(declareOffer)];
}

export function describe(setup: Setup): string {
  const globals = globalsOf(setup).map(({ name, annotation = "any" }) => `${name}: ${annotation}`);
  const functions = setup.policy.functions.map(({ name, options }) => {
    const { description, permission, cost, signature = "(...)" } = options;
    const terms = [
      permission === "ask" && "Needs approval.",
      permission === "deny" && "Not allowed.",
      cost && `Costs ${cost}.`,
    ];
    const comments = [...(description?.split(/\r?\n/) ?? []), terms.filter(Boolean).join(" ")].filter(Boolean);
    const written = signature.trim();
    return [...comments.map((line) => `# ${line}`), `def ${name}${written.startsWith("(") ? "" : " "}${written}`].join(
      "\n",
    );
  });
  return [globals.join("\n"), ...functions].filter(Boolean).join("\n\n");
}

interface ModuleFile {
  /** False if the loader is async, has failed, or gave too much. */
  isReadable: boolean;
  source?: string | undefined;
}

function readModule({ modules, limits }: Setup, path: string): ModuleFile {
  try {
    const source = withoutWaiting(findModule(modules, path));
    return (source?.length ?? 0) > limits.maxSourceBytes ? { isReadable: false } : { isReadable: true, source };
  } catch {
    return { isReadable: false };
  }
}

function asDiagnostic({ message, quota }: ScriptError): Diagnostic {
  const code = quota ? "source-too-large" : "internal";
  return { severity: "error", code, message, line: 1, column: 1, endLine: 1, endColumn: 1 };
}

export function check(setup: Setup, source: Source): Diagnostic[] {
  const declarations = [...declarationsOf(setup), ...source.inputs.map(([name, type]) => declare(name, false, type))];
  const isModule = source.filename !== undefined && readModule(setup, source.filename).source !== undefined;
  const files = new Map<string, ModuleFile>();
  const writeEnvironment = (message: Writer) => {
    message.size(declarations.length);
    for (const { name, isFunction, annotation } of declarations) {
      message.text(name);
      message.flag(isFunction);
      message.optionalText(annotation);
    }
    message.flag(isModule);
    message.flag(files.size < MOST_MODULES_CHECKED);
    message.size(files.size);
    for (const [path, file] of files) {
      message.text(path);
      message.flag(file.isReadable);
      message.optionalText(file.source);
    }
  };

  try {
    // The engine cannot call a loader, so it says which files it wants, and is asked again.
    for (;;) {
      const engine = currentEngine();
      const send = (policy: number, length: number) => engine.cross((wasm) => wasm.check(policy, length));
      const answer = source.submit(engine, setup, send, writeEnvironment) as string | string[] | ScriptError;
      if (typeof answer === "string") return JSON.parse(answer);
      if (!Array.isArray(answer)) return [asDiagnostic(answer)];
      for (const path of answer)
        if (files.size < MOST_MODULES_CHECKED && !files.has(path)) files.set(path, readModule(setup, path));
    }
  } catch (thrown) {
    if (thrown instanceof Trap) return [asDiagnostic(internalError(thrown))];
    throw thrown;
  }
}
