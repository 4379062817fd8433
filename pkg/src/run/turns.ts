// Decides when an async run gives the event loop a turn.
import { Notice } from "../generated.js";

/** How long all runs together keep the event loop waiting. */
const TURN_MS = 4;
/** A deployed Worker's clock stands still during a turn, so work is counted too: this is 16 slices. */
const MOST_WORK = 4096;
const WORK_PER_SLICE = 256;

/** Runs that have had to yield, and so share the time of a turn. */
let busyRuns = 0;

export class Turns {
  #startedAt = performance.now();
  #work = 0;
  #isBusy = false;

  /** Whether the run should yield, now that the engine has sent this notice. */
  isOver(notice: Notice): boolean {
    const isSlice = notice === Notice.Paused;
    // Many runs may be started in one turn, so each gets only one slice of it.
    if (isSlice && !this.#isBusy) return true;
    this.#work += isSlice ? WORK_PER_SLICE : 1;
    const shares = Math.max(busyRuns, 1);
    return this.#work * shares >= MOST_WORK || (performance.now() - this.#startedAt) * shares >= TURN_MS;
  }

  async next(): Promise<void> {
    if (!this.#isBusy) busyRuns++;
    this.#isBusy = true;
    await new Promise<void>(afterOtherEvents);
    this.#startedAt = performance.now();
    this.#work = 0;
  }

  leave(): void {
    if (this.#isBusy) busyRuns--;
  }
}

/** `setTimeout` works everywhere, but browsers delay it by 4 ms and Node by 1. */
function afterOtherEvents(proceed: () => void): void {
  if ("requestAnimationFrame" in globalThis && "MessageChannel" in globalThis) {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      proceed();
    };
    port2.postMessage(null);
  } else if ("setImmediate" in globalThis && !("EdgeRuntime" in globalThis)) globalThis.setImmediate(proceed);
  else setTimeout(proceed);
}
