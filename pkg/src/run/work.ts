// Work that may have to wait is written once, as a generator, for both the sync and the async forms.

/** Yields a promise to wait for it, and nothing where the event loop may be given a turn. */
export type Work<T = void> = Generator<PromiseLike<unknown> | undefined, T, unknown>;

/** Thrown into work in place of what a promise would have given. */
export const CANNOT_WAIT = Symbol("cannot wait");

export function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof value === "object" && typeof (value as PromiseLike<unknown> | null)?.then === "function";
}

export function withoutWaiting<T>(work: Work<T>): T {
  let step = work.next();
  while (!step.done) {
    // Nobody will wait for it, and its failure must not bring the process down.
    if (step.value) Promise.resolve(step.value).catch(() => {});
    step = step.value ? work.throw(CANNOT_WAIT) : work.next();
  }
  return step.value;
}
