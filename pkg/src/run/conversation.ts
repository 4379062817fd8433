// Answers a run's questions: approvals, capability calls, the items of iterables, and modules.
import { CapabilityError, type Offer } from "../capability.js";
import { hostError, quotaError, withCause } from "../errors.js";
import { Command, Notice, Reply, Tag, Task } from "../generated.js";
import { writeSource } from "../source.js";
import type { CallStatus, HostCall } from "../types.js";
import { TOO_LARGE, Writer } from "../wire/writer.js";
import { findModule } from "./modules.js";
import type { Request, Run } from "./run.js";
import { stateToText } from "./state.js";
import { CANNOT_WAIT, isThenable, type Work } from "./work.js";

const USE_ASYNC = "which needs the async form: runAsync, callAsync or runEachAsync";

/** Rows are sent about this many bytes at a time. */
const ROW_BYTES_AT_ONCE = 32 << 10;

/** Writes the reply that holds its next item, and returns whether there may be more. */
interface Stream {
  pull(reply: Writer): Work<boolean>;
  close?(): unknown;
}

export class Conversation {
  #run: Run;
  #isAsync: boolean;
  /** By depth. A resumed run has gaps for those that were drained before its pause. */
  #streams: (Stream | undefined)[] = [];
  #identity: string | undefined;
  #aborter: AbortController | undefined;
  /** The call whose fate `onCall` has yet to hear. */
  #unsettled: Request | undefined;

  constructor(run: Run, isAsync: boolean) {
    this.#run = run;
    this.#isAsync = isAsync;
    this.#identity = run.past?.identity;
    if (run.job?.task === Task.Batch) this.#streams.push(this.#rowStream(run.job.rows));
  }

  /** Goes on until the run has an outcome, or must be stopped. */
  *hold(): Work {
    const run = this.#run;
    while (!run.outcome) {
      if (run.notice !== Notice.Paused && this.#streams.length > run.openStreams)
        yield* this.closeStreams(run.openStreams);
      if (this.#isAsync) yield;
      if (!run.mayGoOn()) return;
      if (run.notice === Notice.Paused) run.send(Command.Advance);
      else if (run.notice === Notice.Ask) yield* this.#decide(run.request as Request);
      else {
        const reply = run.takeWriter();
        if (run.notice === Notice.Call) {
          const waiting = this.#call(run.request as Request, reply);
          if (waiting) yield* waiting;
        } else if (run.notice === Notice.Load) yield* this.#load(run.path, reply);
        else yield* (this.#streams[run.openStreams - 1] as Stream).pull(reply);
        if (!run.mayGoOn()) return;
        run.send(Command.Answer, reply);
      }
    }
  }

  /** Closes all but the first `open` iterators, innermost first. Their failures are no concern of the script's. */
  *closeStreams(open: number): Work {
    while (this.#streams.length > open) {
      try {
        const closing = this.#streams.pop()?.close?.();
        if (isThenable(closing)) yield closing;
      } catch {}
    }
  }

  /** Tells the host what it has yet to hear of a run that was stopped. */
  abandon(): void {
    const { ending } = this.#run;
    if (ending?.kind === "aborted") this.#aborter?.abort(ending.cause);
    else if (ending?.kind === "quota")
      this.#aborter?.abort(new DOMException(ending.message, ending.quota === "time" ? "TimeoutError" : "AbortError"));
    this.#settle("interrupted");
  }

  #offer({ position }: Request): Offer {
    return this.#run.setup.policy.functions[position] as Offer;
  }

  #id({ ordinal }: Request): string {
    this.#identity ??= Array.from(crypto.getRandomValues(new Uint32Array(4)), (word) =>
      word.toString(16).padStart(8, "0"),
    ).join("");
    return `${this.#identity}-${ordinal + 1}`;
  }

  #describe(request: Request, args: unknown[]): HostCall {
    return { id: this.#id(request), name: this.#offer(request).name, args, display: request.display };
  }

  #settle(status: CallStatus): void {
    const request = this.#unsettled;
    this.#unsettled = undefined;
    if (request) this.#run.setup.onCall?.({ ...this.#describe(request, request.auditedArgs), status });
  }

  *#decide(request: Request): Work {
    const run = this.#run;
    const { name, options } = this.#offer(request);
    const { approve } = run.setup;
    let verdict: unknown = run.decision;
    let denial = hostError("denied", `the call to ${name} was denied`);
    if (run.past && run.decision !== undefined) run.startedAt = performance.now() - run.past.elapsedMs;
    run.decision = undefined;
    this.#unsettled = request;

    if (options.permission === "deny") verdict = false;
    else if (verdict === undefined && !approve) denial.message += ": it needs approval, and there is no approve option";
    else if (verdict === undefined && approve) {
      try {
        verdict = approve(this.#describe(request, request.args));
        if (isThenable(verdict)) verdict = yield verdict;
      } catch (thrown) {
        if (thrown === CANNOT_WAIT) denial = hostError("runtime", `approve returned a promise, ${USE_ASYNC}`);
        else withCause(denial, thrown);
      }
    }

    if (verdict === true) {
      const reply = Writer.take();
      reply.byte(Reply.Value);
      reply.byte(Tag.Nil);
      run.send(Command.Answer, reply);
    } else if (verdict === "defer" && !run.subject.keep) yield* this.#pause(request);
    else {
      if (verdict === "defer") denial.message += ": a session cannot pause";
      run.end(denial);
      this.#settle("denied");
    }
  }

  *#pause(request: Request): Work {
    const run = this.#run;
    for (const [depth, stream] of this.#streams.entries()) {
      for (let hasMore = stream !== undefined; hasMore;) {
        const reply = run.takeWriter();
        reply.size(depth);
        hasMore = yield* (stream as Stream).pull(reply);
        if (this.#isAsync) yield;
        if (!run.mayGoOn()) return;
        if (!run.send(Command.Drain, reply).value()) throw TOO_LARGE;
      }
    }
    if (!run.mayGoOn()) return;
    const call = this.#describe(request, request.args);
    const label = Writer.take();
    label.text(JSON.stringify(run.toPast(this.#identity as string)));
    run.paused = { state: stateToText(run.send(Command.Save, label).raw()), call };
    run.end(hostError("paused", `the call to ${call.name} is waiting for approval`));
    this.#settle("deferred");
  }

  /** Gives the rest of the work if the handler has yet to finish. Most do at once, and need no generator. */
  #call(request: Request, reply: Writer): Work | undefined {
    const { handler, namespace, options } = this.#offer(request);
    let { args } = request;
    if (options.context) {
      this.#aborter ??= new AbortController();
      args = [{ id: this.#id(request), signal: this.#aborter.signal }, ...args];
    }
    this.#unsettled = request;
    let result: unknown;
    try {
      result = Reflect.apply(handler, namespace, args);
      if (isThenable(result) || request.hasBlock) return this.#finishCall(request, result, reply);
    } catch (thrown) {
      return this.#fail(request, thrown, reply);
    }
    return this.#succeed(request, result, reply);
  }

  *#finishCall(request: Request, started: unknown, reply: Writer): Work {
    let result: unknown;
    try {
      result = isThenable(started) ? yield started : started;
      if (request.hasBlock) {
        this.#streams[this.#run.openStreams] = this.#itemStream(this.#offer(request).name, result);
        result = null;
      }
    } catch (thrown) {
      return this.#fail(request, thrown, reply);
    }
    this.#succeed(request, result, reply);
  }

  #succeed(request: Request, result: unknown, reply: Writer): undefined {
    this.#settle(this.#writeValue(reply, result, `the result of ${this.#offer(request).name}`) ? "ok" : "error");
  }

  #fail(request: Request, thrown: unknown, reply: Writer): undefined {
    this.#writeFailure(reply, this.#offer(request).name, thrown);
    this.#settle("error");
  }

  #itemStream(name: string, source: unknown): Stream {
    const { [Symbol.asyncIterator]: inTime, [Symbol.iterator]: atOnce } = (
      typeof source === "object" && source ? source : {}
    ) as Partial<AsyncIterable<unknown> & Iterable<unknown>>;
    const iterate = this.#isAsync ? (inTime ?? atOnce) : atOnce;
    if (!iterate)
      throw inTime ? CANNOT_WAIT : new CapabilityError(`${name} takes no block: it returned nothing to iterate`);
    let iterator: Iterator<unknown> | AsyncIterator<unknown> | undefined = Reflect.apply(iterate, source, []);
    const conversation = this;
    return {
      close: () => iterator?.return?.(),
      *pull(reply) {
        let item: unknown;
        try {
          let step: unknown = iterator?.next();
          if (isThenable(step)) step = yield step;
          if ((step as IteratorResult<unknown>).done) {
            iterator = undefined;
            reply.byte(Reply.End);
            return false;
          }
          item = (step as IteratorResult<unknown>).value;
        } catch (thrown) {
          iterator = undefined;
          conversation.#writeFailure(reply, name, thrown);
          return false;
        }
        return conversation.#writeValue(reply, item, `an item of ${name}`);
      },
    };
  }

  #rowStream(rows: readonly unknown[]): Stream {
    let next = 0;
    const pull = (reply: Writer) => {
      const hasMore = next < rows.length;
      reply.byte(hasMore ? Reply.Rows : Reply.End);
      for (; next < rows.length && reply.length < ROW_BYTES_AT_ONCE; next++) {
        const start = reply.length;
        const row = rows[next];
        if (
          !this.#writeValue(reply, row, "row") ||
          reply.bytes[start + 1] === Tag.Record ||
          reply.bytes[start + 1] === Tag.Keys
        )
          continue;
        reply.rewind(start);
        this.#writeThrown(reply, "a row must be an object", row);
      }
      return hasMore;
    };
    return {
      // biome-ignore lint/correctness/useYield: rows are at hand, so there is nothing to wait for.
      *pull(reply) {
        return pull(reply);
      },
    };
  }

  *#load(path: string, reply: Writer): Work {
    const run = this.#run;
    const { modules, limits } = run.setup;
    let source: string | undefined;
    try {
      if (modules.length === 0) throw new CapabilityError("the host gave no modules option");
      source = yield* findModule(modules, path);
    } catch (thrown) {
      const reason =
        thrown === CANNOT_WAIT
          ? `modules returned a promise, ${USE_ASYNC}`
          : thrown instanceof CapabilityError
            ? thrown.message
            : "it could not be loaded";
      this.#writeThrown(reply, `cannot require "${path}": ${reason}`, thrown);
      return;
    }
    reply.byte(Reply.Value);
    reply.byte(source === undefined ? Tag.Nil : Tag.String);
    if (source !== undefined && !writeSource(reply, source, limits)) run.end(quotaError("source", limits));
  }

  /** Writes a value, or the error that it is not data. Returns which. */
  #writeValue(reply: Writer, value: unknown, name: string): boolean {
    const start = reply.length;
    try {
      reply.byte(Reply.Value);
      reply.value(value, name);
      return true;
    } catch (thrown) {
      if (!(thrown instanceof TypeError)) throw thrown;
      reply.rewind(start);
      this.#writeThrown(reply, thrown.message, thrown);
      return false;
    }
  }

  /** Any other error's text could hold secrets, so only a `CapabilityError` is shown to the script. */
  #writeFailure(reply: Writer, name: string, thrown: unknown): void {
    if (thrown === CANNOT_WAIT) this.#writeThrown(reply, `${name} is asynchronous, ${USE_ASYNC}`, thrown);
    else this.#writeThrown(reply, thrown instanceof CapabilityError ? thrown.message : `${name} failed`, thrown);
  }

  #writeThrown(reply: Writer, message: string, cause: unknown): void {
    reply.byte(Reply.Thrown);
    reply.size(this.#run.remember(cause === CANNOT_WAIT ? undefined : cause));
    reply.text(String(message).slice(0, 4096));
  }
}
