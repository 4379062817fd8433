import type { Setup } from "../setup.js";
import type { News, Order } from "./run-worker.js";

/** A script stops between two steps. One that is deep in a builtin is ended with its worker. */
const patienceMs = 250;

/** Runs one script at a time, off the page's thread. */
export class Runner {
  readonly #listener: (news: News) => void;
  #worker: Worker | undefined;
  #isRunning = false;
  #deadline: ReturnType<typeof setTimeout> | undefined;

  constructor(listener: (news: News) => void) {
    this.#listener = listener;
    this.#worker = this.#spawn();
  }

  run(setup: Setup): void {
    this.abandon();
    this.#isRunning = true;
    this.#send({ kind: "run", setup });
  }

  decide(approved: boolean): void {
    this.#send({ kind: "decide", approved });
  }

  stop(): void {
    if (!this.#isRunning) return;
    this.#send({ kind: "stop" });
    this.#deadline ??= setTimeout(() => {
      this.abandon();
      this.#listener({ kind: "stopped" });
    }, patienceMs);
  }

  /** Ends the run under way, if there is one, and hears no more of it. */
  abandon(): void {
    if (this.#isRunning) this.#discardWorker();
  }

  #discardWorker(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#settle();
  }

  #settle(): void {
    clearTimeout(this.#deadline);
    this.#deadline = undefined;
    this.#isRunning = false;
  }

  #send(order: Order): void {
    this.#worker ??= this.#spawn();
    this.#worker.postMessage(order);
  }

  #spawn(): Worker {
    const worker = new Worker(new URL("./run-worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data: news }: MessageEvent<News>) => {
      if (worker !== this.#worker) return;
      if (news.kind === "done" || news.kind === "refused") this.#settle();
      this.#listener(news);
    };
    worker.onerror = () => {
      this.#discardWorker();
      this.#listener({ kind: "refused", message: "The interpreter could not be loaded. Check the connection." });
    };
    return worker;
  }
}
