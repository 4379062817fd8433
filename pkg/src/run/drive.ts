// Takes a run to its outcome, at once or in turns.
import { quotaError } from "../errors.js";
import type { Outcome } from "../types.js";
import { Conversation } from "./conversation.js";
import { Run } from "./run.js";
import { Turns } from "./turns.js";
import { type Work, withoutWaiting } from "./work.js";

/** The longest delay that `setTimeout` takes. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Runs that `act` starts count as nested in `run`. */
function within<T>(run: Run, act: () => T): T {
  const outer = Run.calling;
  Run.calling = run;
  try {
    return act();
  } finally {
    Run.calling = outer;
  }
}

export function driveSync(run: Run): Outcome {
  let conversation: Conversation | undefined;
  try {
    run.prepare();
    run.start();
    if (!run.outcome) {
      conversation = new Conversation(run, false);
      const work = conversation.hold();
      within(run, () => withoutWaiting(work));
      run.stop();
    }
  } catch (thrown) {
    run.absorb(thrown);
  } finally {
    run.release();
    if (conversation) windUp(conversation);
  }
  return run.outcome as Outcome;
}

function windUp(conversation: Conversation): void {
  try {
    conversation.abandon();
  } finally {
    withoutWaiting(conversation.closeStreams(0));
  }
}

export async function driveAsync(run: Run): Promise<Outcome> {
  const { gate, limits } = run.setup;
  const waiter = new Waiter(run);
  let conversation: Conversation | undefined;
  let hasPlace = false;
  try {
    run.prepare();
    // A nested run's place is its caller's, which waits for it.
    hasPlace = gate.enter(run.depth > 0);
    if (!hasPlace && run.mayGoOn()) {
      await waiter.queue(() => {
        hasPlace = true;
      });
      if (!hasPlace) run.end(quotaError("queue", limits));
    }
    run.start();
    if (!run.outcome) {
      conversation = new Conversation(run, true);
      await waiter.complete(conversation.hold());
      run.stop();
      if (run.ending?.kind !== "aborted" && run.ending?.kind !== "quota") {
        run.ending = undefined;
        await waiter.complete(conversation.closeStreams(0));
      }
    }
  } catch (thrown) {
    run.absorb(thrown);
  } finally {
    waiter.dismiss();
    if (hasPlace) gate.leave();
    run.release();
    if (conversation) windUp(conversation);
  }
  return run.outcome as Outcome;
}

/** Waits on a run's behalf, until the run is ended. It has its own timers: workerd lets no two requests share one. */
class Waiter {
  #run: Run;
  #isArmed = false;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #onAbort: (() => void) | undefined;

  constructor(run: Run) {
    this.#run = run;
  }

  async queue(onAdmission: () => void): Promise<void> {
    const run = this.#run;
    const admit = () => {
      onAdmission();
      run.wake?.();
    };
    if (!run.setup.gate.queue(admit)) return;
    // workerd cancels a request that waits only on another's work.
    const keepAlive = setInterval(() => {}, 1000);
    await this.#until(() => {});
    clearInterval(keepAlive);
    run.setup.gate.giveUp(admit);
  }

  /** Does `work` until it is complete, or the run is ended. */
  async complete(work: Work): Promise<void> {
    const run = this.#run;
    const turns = new Turns();
    let resume = () => work.next();
    try {
      for (let step = within(run, resume); !step.done; step = within(run, resume)) {
        const promise = step.value;
        resume = () => work.next();
        if (promise) {
          await this.#until((done) => {
            const settle = (next: typeof resume) => {
              resume = next;
              done();
            };
            Promise.resolve(promise).then(
              (value) => settle(() => work.next(value)),
              (thrown) => settle(() => work.throw(thrown)),
            );
          });
        } else if (turns.isOver(run.notice)) await turns.next();
        if (run.ending) return;
      }
    } finally {
      turns.leave();
    }
  }

  /** Resolves when `begin` says so, or when the run is ended. */
  #until(begin: (done: () => void) => void): Promise<void> {
    const run = this.#run;
    if (!this.#isArmed) this.#arm();
    return new Promise((resolve) => {
      run.wake = resolve;
      begin(resolve);
      if (run.ending || run.options.signal?.aborted) {
        run.mayGoOn();
        resolve();
      }
    });
  }

  #arm(): void {
    const run = this.#run;
    this.#isArmed = true;
    if (run.options.signal) {
      this.#onAbort = () => run.mayGoOn();
      run.options.signal.addEventListener("abort", this.#onAbort);
    }
    if (run.setup.limits.timeoutMs <= LONGEST_TIMER_MS)
      this.#timer = setTimeout(() => run.timeOut(), Math.ceil(run.remainingMs));
  }

  dismiss(): void {
    if (this.#timer !== undefined) clearTimeout(this.#timer);
    if (this.#onAbort) this.#run.options.signal?.removeEventListener("abort", this.#onAbort);
  }
}
