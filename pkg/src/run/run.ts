// JavaScript's side of one run: it sends commands, reads the messages that come back, and builds the outcome.
import { currentEngine, type Engine, Trap, type Watcher } from "../engine.js";
import {
  hostError,
  internalError,
  MOST_NESTED,
  nestingError,
  quotaError,
  rowQuotaError,
  totalMemoryError,
  withCause,
} from "../errors.js";
import { Command, Form, Notice, Task } from "../generated.js";
import { type Setup, toInstant } from "../setup.js";
import type { BatchOptions, CallOptions, Outcome, Paused, QuotaName, Result, ScriptError, Usage } from "../types.js";
import { mistyped } from "../validate.js";
import type { Reader } from "../wire/reader.js";
import { TOO_LARGE, Writer } from "../wire/writer.js";

/** The bits of `Wishes` in src/host/port.rs. */
enum Wish {
  Approver = 1,
  Displays = 2,
  Writes = 4,
  Polls = 8,
}

/** Twice as much output would not fit a string. */
const MOST_OUTPUT_KEPT = 1 << 28;
const MOST_CAUSES_KEPT = 1024;
const NO_OPTIONS = {};

export const FORMS = { display: Form.Display, text: Form.Text };

/** What is run: a script, a session's next input, or a paused run. */
export interface Subject {
  /** The engine that holds it, if that matters. */
  engine?: Engine | undefined;
  /** Makes the engine's side of the run, and returns its number. */
  open(run: Run, engine: Engine): number | ScriptError;
  /** Called in place of closing the engine's side. */
  keep?(run: Run): void;
}

/** What to do with the subject. A resumed run has none. */
export type Job =
  | { task: Task.Script }
  | { task: Task.Call; name: string; args: readonly unknown[] }
  | { task: Task.Batch; rows: readonly unknown[] };

export const TOP_LEVEL: Job = { task: Task.Script };

/** A call that the script wants to make. */
export interface Request {
  position: number;
  ordinal: number;
  hasBlock: boolean;
  args: unknown[];
  /** The same again, for `onCall`: a handler may alter its own. */
  auditedArgs: unknown[];
  display: string;
}

/** An error as the engine sends it. */
type Report = ScriptError & { halt?: QuotaName | "rowSteps" | "totalMemory" | "aborted" | "state"; thrown?: number };

/** What a resumed run carries over that the engine does not know. */
export interface Past {
  identity: string;
  elapsedMs: number;
  thrown: number;
  isBatch: boolean;
  rowStepQuota?: number | undefined;
}

export class Run implements Watcher {
  /** The run whose capability is being called, if any. */
  static calling: Run | undefined;

  readonly setup: Setup;
  readonly options: CallOptions & BatchOptions;
  readonly subject: Subject;
  readonly job: Job | undefined;
  readonly wishes: number;
  readonly depth: number = Run.calling ? Run.calling.depth + 1 : 0;

  /** What the last message asks for, with its details. */
  notice = Notice.Paused;
  openStreams = 0;
  request: Request | undefined;
  path = "";

  outcome: Outcome | undefined;
  /** Why JavaScript is ending the run. */
  ending: ScriptError | undefined;
  paused: Paused | undefined;
  past: Past | undefined;
  /** For a resumed run, the decision on the call that paused it. */
  decision: boolean | undefined;
  /** Called when the run must stop waiting. */
  wake: (() => void) | undefined;
  startedAt = 0;

  #engine: Engine | undefined;
  #number = -1;
  #opening: Writer | undefined;
  #rows: Result[] | undefined;
  #output = "";
  #stderr = "";
  #usage: Usage | undefined;
  #thrown = 0;
  #causes: Map<number, unknown> | undefined;
  /** What one of the host's callbacks threw while the engine was at work. */
  #mistake: { thrown: unknown } | undefined;

  constructor(setup: Setup, options: (CallOptions & BatchOptions) | undefined, subject: Subject, job?: Job) {
    this.setup = setup;
    this.options = options ?? NO_OPTIONS;
    this.subject = subject;
    this.job = job;
    const { approve, onCall, onOutput, limits } = setup;
    const polls = options?.signal || options?.interrupt || limits.timeoutMs < Infinity ? Wish.Polls : 0;
    this.wishes = polls | (approve ? Wish.Approver : 0) | (onCall ? Wish.Displays : 0) | (onOutput ? Wish.Writes : 0);
    if (approve || limits.timeoutMs < Infinity) this.startedAt = performance.now();
  }

  /** Copies the inputs, so that the host may change them while the run waits for a place. */
  prepare(): void {
    const { job, options, setup } = this;
    if (job?.task === Task.Batch) this.#rows = [];
    if (this.depth > MOST_NESTED) this.end(nestingError());
    if (!job) return;
    const message = this.takeWriter();
    this.#opening = message;
    message.byte(job.task);
    message.byte(options.as ? FORMS[options.as] : Form.Value);
    message.optionalText(options.returns);
    message.optionalText(setup.seed === undefined ? undefined : String(setup.seed));
    message.value(setup.globals, "globals");
    if (job.task === Task.Batch) message.number(options.rowStepQuota ?? Infinity);
    if (job.task === Task.Call) {
      message.text(job.name);
      message.value(job.args, "args");
      message.value(options.keywords, "keywords");
    }
  }

  /** A writer for data that enters the run. It stops well after the data could no longer fit the memory quota. */
  takeWriter(): Writer {
    return Writer.take(this.setup.limits.memoryQuotaBytes * 2 + (1 << 17));
  }

  start(): void {
    if (!this.mayGoOn()) {
      this.stop();
      return;
    }
    const engine = this.subject.engine ?? currentEngine();
    const opened = this.subject.open(this, engine);
    if (typeof opened !== "number") {
      this.#conclude({ ok: false, error: opened });
      return;
    }
    this.#engine = engine;
    this.#number = opened;
    engine.watch(opened, this);
    if (this.past) {
      this.#thrown = this.past.thrown;
      if (this.past.isBatch) this.#rows = [];
    }
    this.send(this.job ? Command.Start : Command.Replay, this.#opening);
  }

  /** Has the engine do something, and takes in its message. An `Answer` is left in the reader that is returned. */
  send(command: Command, message?: Writer): Reader {
    const reader = (this.#engine as Engine).command(this, this.#number, command, message);
    message?.release();
    if (this.#mistake) throw this.#mistake.thrown;

    // The message must be read whole before the host is called: it may use the engine.
    let writes: [string, "stdout" | "stderr"][] | undefined;
    for (let notice: Notice = reader.byte(); ; notice = reader.byte()) {
      if (notice === Notice.Row) this.#rows?.push({ ok: true, value: reader.value() });
      else if (notice === Notice.RowFailed)
        this.#rows?.push({ ok: false, error: this.#word(reader.value() as Report) });
      else if (notice === Notice.Output || notice === Notice.Stderr) {
        const text = reader.text();
        this.#keepOutput(text, notice);
        if (!this.setup.onOutput) continue;
        writes ??= [];
        writes.push([text, notice === Notice.Output ? "stdout" : "stderr"]);
      } else {
        this.#readLast(notice, reader);
        break;
      }
    }
    if (writes) for (const [text, stream] of writes) this.setup.onOutput?.(text, stream);
    return reader;
  }

  #keepOutput(text: string, notice: Notice): void {
    if (this.options.keepOutput === false) return;
    if (this.#output.length + this.#stderr.length + text.length > MOST_OUTPUT_KEPT) {
      this.end(quotaError("output", { ...this.setup.limits, maxOutputBytes: MOST_OUTPUT_KEPT }));
    } else if (notice === Notice.Output) this.#output += text;
    else this.#stderr += text;
  }

  #readLast(notice: Notice, reader: Reader): void {
    this.notice = notice;
    if (notice === Notice.Mistake) throw new TypeError(reader.text());
    if (notice === Notice.Done || notice === Notice.Failed) {
      const value = reader.value();
      this.#usage = {
        steps: reader.number(),
        peakMemoryBytes: reader.number(),
        peakDepth: reader.number(),
        hostCalls: reader.number(),
        cost: reader.number(),
      };
      if (notice === Notice.Failed) this.#conclude({ ok: false, error: this.#word(value as Report) });
      else this.#conclude(this.ending ? { ok: false, error: this.ending } : { ok: true, value });
    } else if (notice !== Notice.Paused && notice !== Notice.Answer) {
      this.openStreams = reader.size();
      if (notice === Notice.Load) this.path = reader.text();
      else if (notice !== Notice.Next) this.request = this.#readRequest(reader);
    }
  }

  #readRequest(reader: Reader): Request {
    const position = reader.size();
    const ordinal = reader.size();
    const hasBlock = reader.byte() === 1;
    const start = reader.position;
    const args = reader.value() as unknown[];
    let auditedArgs = args;
    if (this.setup.onCall) {
      reader.position = start;
      auditedArgs = reader.value() as unknown[];
    }
    return { position, ordinal, hasBlock, args, auditedArgs, display: reader.text() };
  }

  /** Completes the engine's report with what only JavaScript knows. */
  #word({ halt, thrown, ...error }: Report): ScriptError {
    if (thrown !== undefined && this.#causes?.has(thrown)) return withCause(error, this.#causes.get(thrown));
    if (!halt) return error;
    const reason = this.#reasonFor(halt);
    const worded = { ...error, ...reason };
    return "cause" in reason ? withCause(worded, reason.cause) : worded;
  }

  #reasonFor(halt: NonNullable<Report["halt"]>): ScriptError {
    switch (halt) {
      case "aborted":
        return this.ending ?? hostError("aborted", "the run was aborted");
      case "state":
        return hostError("state", "the paused run cannot be resumed: it no longer does what it did before its pause");
      case "totalMemory":
        return totalMemoryError();
      case "rowSteps":
        return rowQuotaError(this.past?.rowStepQuota ?? this.options.rowStepQuota ?? 0);
      default:
        return quotaError(halt, this.setup.limits);
    }
  }

  #conclude(result: Result): void {
    const [output, stderr] = [this.#output, this.#stderr];
    const usage = this.#usage ?? { steps: 0, peakMemoryBytes: 0, peakDepth: 0, hostCalls: 0, cost: 0 };
    const outcome: Outcome & { rows?: Result[] } = result.ok
      ? { ok: true, value: result.value, output, stderr, usage }
      : { ok: false, error: result.error, output, stderr, usage };
    if (!outcome.ok && outcome.error.kind === "paused" && this.paused) outcome.paused = this.paused;
    if (this.#rows) outcome.rows = this.#rows;
    this.outcome = outcome;
  }

  /** Keeps what the host threw, and returns the number by which the engine will refer to it. */
  remember(cause: unknown): number {
    this.#causes ??= new Map();
    this.#causes.set(this.#thrown, cause).delete(this.#thrown - MOST_CAUSES_KEPT);
    return this.#thrown++;
  }

  /** What the run must carry over a pause. */
  toPast(identity: string): Past {
    const rowStepQuota = this.past?.rowStepQuota ?? this.options.rowStepQuota;
    const elapsedMs = performance.now() - this.startedAt;
    return { identity, elapsedMs, thrown: this.#thrown, isBatch: this.#rows !== undefined, rowStepQuota };
  }

  /** Marks the run to be stopped as soon as it has control. The first reason stands. */
  end(reason: ScriptError): void {
    this.ending ??= reason;
    this.wake?.();
  }

  /** Gets the outcome of a run that has been marked to be stopped. */
  stop(): void {
    if (this.outcome) return;
    if (this.#mistake) throw this.#mistake.thrown;
    if (this.#engine) this.send(Command.Stop);
    else this.#conclude({ ok: false, error: this.ending as ScriptError });
  }

  /** Turns what is not the host's own mistake into the outcome. */
  absorb(thrown: unknown): void {
    if (thrown instanceof Trap) this.#conclude({ ok: false, error: internalError(thrown) });
    else if (thrown === TOO_LARGE) {
      this.end(quotaError("memory", this.setup.limits));
      this.stop();
    } else throw thrown;
  }

  /** Frees the engine's side, however the run has ended. */
  release(): void {
    const engine = this.#engine;
    if (engine && this.subject.keep && !this.outcome && !engine.trap) engine.command(this, this.#number, Command.Stop);
    this.#engine = undefined;
    if (this.subject.keep) this.subject.keep(this);
    else engine?.close(this.#number);
    engine?.unwatch(this.#number);
  }

  get remainingMs(): number {
    return this.startedAt + this.setup.limits.timeoutMs - performance.now();
  }

  timeOut(): void {
    this.end(quotaError("time", this.setup.limits));
  }

  mayGoOn(): boolean {
    const { signal, interrupt } = this.options;
    if (signal?.aborted) this.end(withCause(hostError("aborted", "the run was aborted"), signal.reason));
    else if (interrupt && this.#guard(interrupt)) this.end(hostError("aborted", "the run was interrupted"));
    else if (this.setup.limits.timeoutMs < Infinity && this.remainingMs <= 0) this.timeOut();
    return !this.ending && !this.#mistake;
  }

  now(): number {
    const { now = Date.now } = this.setup;
    const read = () => {
      const time = typeof now === "function" ? now() : now;
      const instant = toInstant(time);
      if (Number.isNaN(instant)) throw mistyped("what now returns", "a valid Date or a number", time);
      return instant;
    };
    return this.#guard(read) ?? NaN;
  }

  randomize(bytes: Uint8Array<ArrayBuffer>): boolean {
    return this.#guard(() => crypto.getRandomValues(bytes)) !== undefined;
  }

  lose(): void {
    this.end(totalMemoryError());
  }

  /** An exception must not pass through the engine, so it waits until the engine has returned. */
  #guard<T>(callback: () => T): T | undefined {
    try {
      return callback();
    } catch (thrown) {
      this.#mistake ??= { thrown };
      return undefined;
    }
  }
}
