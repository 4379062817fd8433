import { check, declarationsOf, describe } from "./declarations.js";
import { currentEngine, Trap } from "./engine.js";
import { internalError } from "./errors.js";
import { requireCeilings } from "./limits.js";
import { driveAsync, driveSync } from "./run/drive.js";
import { Run, TOP_LEVEL } from "./run/run.js";
import { pausedRun } from "./run/state.js";
import { Script } from "./script.js";
import { Session } from "./session.js";
import { CHECK_RULES, COMPILE_RULES, RUN_RULES, Setup, SOURCE_RULES } from "./setup.js";
import { Source } from "./source.js";
import type {
  CompileOptions,
  Declaration,
  Diagnostic,
  Environment,
  Limits,
  Outcome,
  ProfileName,
  RunOptions,
  SandboxOptions,
  ScriptError,
  SourceOptions,
  StrictOptions,
} from "./types.js";
import { aBoolean, checkOptions, expectString } from "./validate.js";

/**
 * Runs untrusted scripts under limits. Whatever a script does, the caller gets an `Outcome`; only the host's own
 * mistakes throw. A sandbox is a cheap object: make one for each plan, tenant or request.
 */
export class Sandbox {
  #setup: Setup;

  /** Takes options, or just the name of a profile. */
  constructor(options: SandboxOptions | ProfileName | (string & {}) = {}) {
    this.#setup = new Setup(typeof options === "string" ? { profile: options } : options);
  }

  /** A sandbox with no defaults for the ceilings that an attacker would calibrate against. */
  static strict(options: StrictOptions): Sandbox {
    requireCeilings(options ?? {});
    return new Sandbox(options);
  }

  /** Every limit, resolved. */
  get limits(): Readonly<Limits> {
    return Object.freeze(this.#setup.limits);
  }

  /** Runs the top-level statements, and gives the last one's value. */
  run<T = unknown>(source: string, options?: SourceOptions): Outcome<T> {
    return driveSync(this.#topLevel(source, options)) as Outcome<T>;
  }

  /** As `run`, but it awaits the host's promises and gives the event loop a turn every few milliseconds. */
  async runAsync<T = unknown>(source: string, options?: SourceOptions): Promise<Outcome<T>> {
    return (await driveAsync(this.#topLevel(source, options))) as Outcome<T>;
  }

  #topLevel(source: string, options: SourceOptions | undefined): Run {
    return new Run(this.#setup.with(options, SOURCE_RULES), options, new Source(source, options), TOP_LEVEL);
  }

  compile(source: string, options?: CompileOptions): { ok: true; script: Script } | { ok: false; error: ScriptError } {
    if (options !== undefined) checkOptions(options, COMPILE_RULES);
    const compiled = new Source(source, options);
    try {
      const error = compiled.compile(currentEngine(), this.#setup);
      return error ? { ok: false, error } : { ok: true, script: new Script(this.#setup, compiled) };
    } catch (thrown) {
      if (thrown instanceof Trap) return { ok: false, error: internalError(thrown) };
      throw thrown;
    }
  }

  /** Reports what is certain to fail, and the language's silent traps, without running anything. */
  check(source: string, options?: CompileOptions & Environment): Diagnostic[] {
    return check(this.#setup.with(options, CHECK_RULES), new Source(source, options));
  }

  /** Runs that keep their variables and definitions: a REPL. */
  session(): Session {
    return new Session(this.#setup);
  }

  /** Applies a decision to the call that paused a run, and carries on. No effect and no output is repeated. */
  async resume<T = unknown>(state: string, approved: boolean, options?: RunOptions): Promise<Outcome<T>> {
    expectString(state, "state");
    aBoolean(approved, "approved");
    const run = new Run(this.#setup.with(options, RUN_RULES), options, pausedRun(state, approved));
    return (await driveAsync(run)) as Outcome<T>;
  }

  /** The globals and capabilities, as text for an editor or a model's prompt. */
  describe(): string {
    return describe(this.#setup);
  }

  /** The globals and capabilities, as data. */
  declarations(): Declaration[] {
    return declarationsOf(this.#setup);
  }
}
