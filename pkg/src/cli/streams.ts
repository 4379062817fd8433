// Standard output and error, written synchronously. A running script never returns to the event
// loop, so `process.stdout` would queue its output without bound and never notice a closed pipe.

import { fstatSync, writeSync } from "node:fs";
import { styleText } from "node:util";

const bufferLimit = 1 << 16;

/** Blocks for a moment, while a descriptor that was left non-blocking is full. */
function pause(): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
}

export class Stream {
  /** Whether the reader has gone away. Later writes are dropped. */
  closed = false;
  readonly isTerminal: boolean;
  readonly #descriptor: number;
  #pending = "";
  #midLine = false;

  constructor(descriptor: number) {
    this.#descriptor = descriptor;
    // `node:tty` loads the network stack, which a pipe or a file can do without.
    this.isTerminal =
      fstatSync(descriptor).isCharacterDevice() && process.getBuiltinModule("node:tty").isatty(descriptor);
  }

  get hasColour(): boolean {
    return this.isTerminal && !process.env.NO_COLOR && process.env.TERM !== "dumb";
  }

  write(text: string): void {
    this.buffer(text);
    this.flush();
  }

  /** Holds text back until the next `flush`, which saves a system call for each line printed. */
  buffer(text: string): void {
    if (text === "") return;
    // Keeps the two streams in order when they lead to the same place.
    if (this !== stdout) stdout.flush();
    this.#pending += text;
    this.#midLine = !text.endsWith("\n");
    if (this.isTerminal || this.#pending.length >= bufferLimit) this.flush();
  }

  /** Ends a line that a script's `print` left open. */
  finishLine(): void {
    if (this.#midLine) this.write("\n");
  }

  flush(): void {
    if (this.#pending === "") return;
    const bytes = Buffer.from(this.#pending);
    this.#pending = "";
    for (let written = 0; written < bytes.length && !this.closed;) {
      try {
        written += writeSync(this.#descriptor, bytes, written);
      } catch (error) {
        this.#recover(error as NodeJS.ErrnoException);
      }
    }
  }

  #recover(error: NodeJS.ErrnoException): void {
    this.closed = error.code !== "EAGAIN";
    if (!this.closed) pause();
    else if (error.code !== "EPIPE" && error.code !== "ECONNRESET") {
      stderr.write(`vibes: cannot write output: ${error.message}\n`);
      process.exit(1);
    }
  }
}

export const stdout = new Stream(1);
export const stderr = new Stream(2);

export type Style = "bold" | "dim" | "red" | "green" | "yellow" | "cyan";

export function paint(stream: Stream, style: Style, text: string): string {
  return stream.hasColour ? styleText(style, text, { validateStream: false }) : text;
}

/** Run options that stream a script's output, and stop the script once nobody reads it. */
export const streamedOutput = {
  keepOutput: false,
  onOutput(text: string, stream: string): void {
    if (stream === "stderr") stderr.write(text);
    else stdout.buffer(text);
  },
  interrupt(): boolean {
    stdout.flush();
    return stdout.closed || stderr.closed;
  },
};
