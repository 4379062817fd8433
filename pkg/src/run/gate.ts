// A sandbox's bounds on async runs: so many under way, and so many waiting for a place.
import type { Limits } from "../types.js";

export class Gate {
  #limits: Limits;
  #running = 0;
  /** In order of arrival. */
  #waiting: Set<() => void> | undefined;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  /** Takes a place if one is free, or if the run must not wait for one. */
  enter(isUrgent: boolean): boolean {
    if (this.#running >= this.#limits.maxConcurrentRuns && !isUrgent) return false;
    this.#running++;
    return true;
  }

  /** Has `admit` called with a place when one is free. Returns false if too many are waiting. */
  queue(admit: () => void): boolean {
    this.#waiting ??= new Set();
    if (this.#waiting.size >= this.#limits.maxQueuedRuns) return false;
    this.#waiting.add(admit);
    return true;
  }

  giveUp(admit: () => void): void {
    this.#waiting?.delete(admit);
  }

  leave(): void {
    this.#running--;
    const [next] = this.#waiting ?? [];
    if (next && this.enter(false)) {
      this.giveUp(next);
      next();
    }
  }
}
