import { currentEngine, type Engine } from "./engine.js";
import { hostError, totalMemoryError } from "./errors.js";
import { driveAsync, driveSync } from "./run/drive.js";
import { Run, type Subject, TOP_LEVEL } from "./run/run.js";
import { type Setup, SOURCE_RULES } from "./setup.js";
import { Source } from "./source.js";
import type { FunctionInfo, Outcome, ScriptError, SourceOptions } from "./types.js";

/** The engine's side of a session. */
class Machine {
  readonly engine = currentEngine();
  readonly number: number;

  constructor({ policy }: Setup) {
    this.number = policy.use(this.engine, (ticket) => this.engine.cross((wasm) => wasm.open_session(ticket)));
    this.engine.sessions++;
  }

  /** Why it has been lost, if it has. */
  get loss(): ScriptError | undefined {
    if (this.engine.trap) return hostError("internal", "the interpreter failed, and the session has started afresh");
    return this.engine.evicted.has(this.number) ? totalMemoryError() : undefined;
  }

  close(): void {
    this.engine.close(this.number);
    this.engine.sessions--;
    this.engine.retireIfLarge();
  }
}

/** Frees the sessions that are never closed, where the runtime can tell. */
let abandoned: FinalizationRegistry<Machine> | undefined;

interface Contents {
  variables: { name: string; display: string }[];
  functions: FunctionInfo[];
}

/** From `Sandbox.session`: runs that keep their variables and definitions, each with fresh steps. */
export class Session {
  #setup: Setup;
  #machine: Machine | undefined;
  #isRunning = false;

  /** @internal */
  constructor(setup: Setup) {
    this.#setup = setup;
  }

  run<T = unknown>(source: string, options?: SourceOptions): Outcome<T> {
    return driveSync(this.#next(source, options)) as Outcome<T>;
  }

  async runAsync<T = unknown>(source: string, options?: SourceOptions): Promise<Outcome<T>> {
    return (await driveAsync(this.#next(source, options))) as Outcome<T>;
  }

  /** Each variable, with the text that a REPL would show for it, cut short if it is long. */
  variables(): { name: string; display: string }[] {
    return this.#contents().variables;
  }

  functions(): FunctionInfo[] {
    return this.#contents().functions;
  }

  /** Forgets everything, and frees its memory now rather than when the session is collected. It can be used again. */
  close(): void {
    this.#expectIdle();
    abandoned?.unregister(this);
    this.#machine?.close();
    this.#machine = undefined;
  }

  #expectIdle(): void {
    if (this.#isRunning) throw new TypeError("the session is still running its last source");
  }

  #contents(): Contents {
    const machine = this.#machine;
    if (!machine || machine.loss) return { variables: [], functions: [] };
    return machine.engine.answer(machine.engine.cross((wasm) => wasm.inspect(machine.number))) as Contents;
  }

  #next(text: string, options: SourceOptions | undefined): Run {
    const setup = this.#setup.with(options, SOURCE_RULES);
    const source = new Source(text, options);
    if (setup.policy.timeZone !== this.#setup.policy.timeZone)
      throw new TypeError("a session's timeZone is its sandbox's");
    this.#expectIdle();
    const machine = this.#machine ?? this.#open();
    this.#isRunning = true;

    const subject: Subject = {
      engine: machine.engine,
      open: ({ wishes }: Run, engine: Engine) => {
        const submit = (policy: number, length: number) =>
          engine.cross((wasm) => wasm.submit(policy, setup.owner, machine.number, wishes, length));
        return machine.loss ?? (source.submit(engine, setup, submit) as ScriptError | null) ?? machine.number;
      },
      keep: () => {
        this.#isRunning = false;
        if (machine.loss) this.close();
      },
    };
    return new Run(setup, options, subject, TOP_LEVEL);
  }

  #open(): Machine {
    this.#machine = new Machine(this.#setup);
    if ("FinalizationRegistry" in globalThis) abandoned ??= new FinalizationRegistry((machine) => machine.close());
    abandoned?.register(this, this.#machine, this);
    return this.#machine;
  }
}
