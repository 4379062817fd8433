import { currentEngine } from "./engine.js";
import { Task } from "./generated.js";
import { driveAsync, driveSync } from "./run/drive.js";
import { Run, TOP_LEVEL } from "./run/run.js";
import { BATCH_RULES, CALL_RULES, RUN_RULES, type Setup } from "./setup.js";
import type { Source } from "./source.js";
import type { BatchOptions, BatchOutcome, CallOptions, FunctionInfo, Outcome, RunOptions } from "./types.js";
import { expectString, mistyped } from "./validate.js";

interface Outline {
  functions: FunctionInfo[];
  hasStatements: boolean;
}

/** A compiled script, from `Sandbox.compile`. It is immutable, every run starts afresh, and there is nothing to dispose. */
export class Script {
  #setup: Setup;
  #source: Source;
  #outline: Outline | undefined;

  /** @internal */
  constructor(setup: Setup, source: Source) {
    this.#setup = setup;
    this.#source = source;
  }

  /** The top-level functions, in source order. */
  get functions(): FunctionInfo[] {
    return this.#readOutline().functions.map((info) => ({ ...info }));
  }

  /** Whether the top level has anything besides declarations. */
  get hasStatements(): boolean {
    return this.#readOutline().hasStatements;
  }

  #readOutline(): Outline {
    if (!this.#outline) {
      const engine = currentEngine();
      const address = this.#source.use(engine, this.#setup, (script) => engine.cross((wasm) => wasm.outline(script)));
      this.#outline = engine.answer(address as number) as Outline;
    }
    return this.#outline;
  }

  /** Runs the top-level statements, and gives the last one's value. */
  run<T = unknown>(options?: RunOptions): Outcome<T> {
    return driveSync(this.#topLevel(options)) as Outcome<T>;
  }

  async runAsync<T = unknown>(options?: RunOptions): Promise<Outcome<T>> {
    return (await driveAsync(this.#topLevel(options))) as Outcome<T>;
  }

  /** Calls a top-level function. Class bodies run first, but no other top-level statement does. */
  call<T = unknown>(name: string, args: readonly unknown[] = [], options?: CallOptions): Outcome<T> {
    return driveSync(this.#call(name, args, options)) as Outcome<T>;
  }

  async callAsync<T = unknown>(
    name: string,
    args: readonly unknown[] = [],
    options?: CallOptions,
  ): Promise<Outcome<T>> {
    return (await driveAsync(this.#call(name, args, options))) as Outcome<T>;
  }

  /** Runs the script once for each row, from fresh state, with the row's fields as globals. The batch is one run. */
  runEach<T = unknown>(rows: readonly object[], options?: BatchOptions): BatchOutcome<T> {
    return driveSync(this.#batch(rows, options)) as BatchOutcome<T>;
  }

  async runEachAsync<T = unknown>(rows: readonly object[], options?: BatchOptions): Promise<BatchOutcome<T>> {
    return (await driveAsync(this.#batch(rows, options))) as BatchOutcome<T>;
  }

  #topLevel(options: RunOptions | undefined): Run {
    return new Run(this.#setup.with(options, RUN_RULES), options, this.#source, TOP_LEVEL);
  }

  #call(name: string, args: readonly unknown[], options: CallOptions | undefined): Run {
    expectString(name, "name");
    if (!Array.isArray(args)) throw mistyped("args", "an array", args);
    return new Run(this.#setup.with(options, CALL_RULES), options, this.#source, { task: Task.Call, name, args });
  }

  #batch(rows: readonly object[], options: BatchOptions | undefined): Run {
    if (!Array.isArray(rows)) throw mistyped("rows", "an array", rows);
    return new Run(this.#setup.with(options, BATCH_RULES), options, this.#source, {
      task: Task.Batch,
      rows: rows.slice(),
    });
  }
}
