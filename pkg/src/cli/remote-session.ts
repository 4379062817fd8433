import { once } from "node:events";
import { Worker } from "node:worker_threads";
import type { LimitOptions } from "./limits.js";
import type { Reply, Request, Setup } from "./worker.js";

/** The main thread's end of a session. It takes one request at a time. */
export class RemoteSession {
  isBusy = false;
  /** The entries that have succeeded, from which completion learns what is defined. */
  transcript = "";
  readonly #interrupted = new Int32Array(new SharedArrayBuffer(4));
  readonly #worker: Worker;

  constructor(limits: LimitOptions, roots: string[]) {
    const workerData: Setup = { limits, roots, interrupted: this.#interrupted };
    this.#worker = new Worker(new URL("./worker.js", import.meta.url), { workerData });
  }

  async send(request: Request): Promise<Reply> {
    Atomics.store(this.#interrupted, 0, 0);
    this.isBusy = true;
    this.#worker.postMessage(request);
    const [reply] = (await once(this.#worker, "message")) as [Reply];
    this.isBusy = false;
    if (reply.ok && "evaluate" in request) this.transcript += request.evaluate;
    return reply;
  }

  interrupt(): void {
    Atomics.store(this.#interrupted, 0, 1);
  }

  async close(): Promise<void> {
    await this.#worker.terminate();
  }
}
