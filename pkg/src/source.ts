// A script's text with its compile options, and the engine's ticket for the compiled form.
import { type Engine, STALE_SCRIPT } from "./engine.js";
import { quotaError } from "./errors.js";
import type { Run, Subject } from "./run/run.js";
import type { Setup } from "./setup.js";
import type { CompileOptions, Limits, ScriptError } from "./types.js";
import { expectString } from "./validate.js";
import { Writer } from "./wire/writer.js";

/** Writes a script or a module, and says whether it is within the limit. One that is far too long is not copied. */
export function writeSource(message: Writer, text: string, { maxSourceBytes }: Limits): boolean {
  return text.length <= maxSourceBytes && message.text(text) <= maxSourceBytes;
}

export class Source implements Subject {
  readonly text: string;
  readonly filename: string | undefined;
  readonly inputs: [name: string, type: string][];
  #returns: string | undefined;
  #engine = 0;
  #ticket = 0;

  constructor(text: string, options: CompileOptions | undefined) {
    expectString(text, "source");
    this.text = text;
    this.filename = options?.filename;
    this.inputs = options?.inputs ? Object.entries(options.inputs) : [];
    this.#returns = options?.returns;
  }

  /**
   * Sends this to an export that compiles it, with whatever `finish` adds. Returns the export's answer, or the error for
   * a source that is too large.
   */
  submit(
    engine: Engine,
    setup: Setup,
    send: (policy: number, length: number) => number,
    finish?: (message: Writer) => void,
  ): unknown {
    const message = Writer.take();
    message.optionalText(this.filename);
    message.optionalText(this.#returns);
    message.size(this.inputs.length);
    for (const [name, type] of this.inputs) {
      message.text(name);
      message.text(type);
    }
    if (!writeSource(message, this.text, setup.limits)) {
      return { ...quotaError("source", setup.limits), ...(this.filename !== undefined && { file: this.filename }) };
    }
    finish?.(message);
    const address = setup.policy.use(engine, (policy) => send(policy, engine.post(message)));
    message.release();
    return engine.answer(address);
  }

  /** Compiles this, unless the engine has it already. */
  compile(engine: Engine, setup: Setup): ScriptError | undefined {
    const answer = this.submit(engine, setup, (policy, length) =>
      engine.cross((wasm) => wasm.compile(policy, setup.owner, length)),
    );
    if (typeof answer !== "number") return answer as ScriptError;
    this.#engine = engine.serial;
    this.#ticket = answer;
    return undefined;
  }

  /** Calls an export that takes this script's ticket. */
  use(engine: Engine, setup: Setup, call: (ticket: number) => number): number | ScriptError {
    const result = this.#engine === engine.serial ? call(this.#ticket) : STALE_SCRIPT;
    return result === STALE_SCRIPT ? (this.compile(engine, setup) ?? call(this.#ticket)) : result;
  }

  open({ setup, wishes }: Run, engine: Engine): number | ScriptError {
    return this.use(engine, setup, (script) =>
      setup.policy.use(engine, (policy) => engine.cross((wasm) => wasm.open(policy, setup.owner, script, wishes))),
    );
  }
}
