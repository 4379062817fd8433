import { type CallStatus, configure, init, type Outcome } from "vibescript-sandbox/lazy";
import type { Setup } from "../setup.js";
import { sandboxFor } from "./host.js";

export type Order = { kind: "run"; setup: Setup } | { kind: "stop" } | { kind: "decide"; approved: boolean };

export interface Chunk {
  text: string;
  stream: string;
}

export interface Call {
  id: string;
  display: string;
  status: CallStatus;
}

export type News =
  | { kind: "progress"; output: Chunk[]; calls: Call[] }
  | { kind: "ask"; display: string }
  | { kind: "done"; outcome: Outcome; milliseconds: number }
  | { kind: "refused"; message: string }
  | { kind: "stopped" };

/** Without a memory quota, a script could take more than a phone lets one tab have. */
const maxTotalMemoryBytes = 1 << 30;
const progressIntervalMs = 50;

const post = (news: News) => postMessage(news);
let controller: AbortController | undefined;
let decide: ((approved: boolean) => void) | undefined;

/** Gathers output and calls, so that a flood reaches the page as a few messages a second. */
class Progress {
  #output: Chunk[] = [];
  #calls: Call[] = [];
  #flushedAt = -Infinity;

  print(text: string, stream: string): void {
    const last = this.#output.at(-1);
    if (last?.stream === stream) last.text += text;
    else this.#output.push({ text, stream });
  }

  call({ id, display, status }: Call): void {
    this.#calls.push({ id, display, status });
  }

  flush(): void {
    if (this.#output.length + this.#calls.length === 0) return;
    this.#flushedAt = performance.now();
    post({ kind: "progress", output: this.#output.splice(0), calls: this.#calls.splice(0) });
  }

  flushIfDue(): void {
    if (performance.now() - this.#flushedAt >= progressIntervalMs) this.flush();
  }
}

async function run(setup: Setup): Promise<News> {
  controller = new AbortController();
  const { signal } = controller;
  await init();
  configure({ maxTotalMemoryBytes });
  const sandbox = sandboxFor(setup);
  const progress = new Progress();
  let started = performance.now();
  const outcome = await sandbox.runAsync(setup.source, {
    as: "display",
    signal,
    keepOutput: false,
    onOutput: (text, stream) => progress.print(text, stream),
    onCall: (call) => progress.call(call),
    // Unlike a timer, this is also called during a long builtin.
    interrupt() {
      progress.flushIfDue();
      return false;
    },
    async approve({ display }) {
      progress.flush();
      post({ kind: "ask", display });
      const asked = performance.now();
      const approved = await new Promise<boolean>((resolve) => {
        decide = resolve;
      });
      // The time that a person takes to decide is not the script's.
      started += performance.now() - asked;
      return approved;
    },
  });
  const milliseconds = performance.now() - started;
  progress.flush();
  return { kind: "done", outcome, milliseconds };
}

addEventListener("message", ({ data: order }: MessageEvent<Order>) => {
  if (order.kind === "stop") controller?.abort();
  else if (order.kind === "decide") decide?.(order.approved);
  else run(order.setup).then(post, (error: Error) => post({ kind: "refused", message: error.message }));
});

// Starts the download at once. A failure is reported by the run that tries again.
init().catch(() => {});
