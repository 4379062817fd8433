// Watches by looking at modification times, because a running script has the thread to itself:
// no file event could reach a script that is stuck in a loop, and that is the one being mended.

import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { readFile, type Source } from "./files.js";
import { reportingFailure, Status } from "./status.js";
import { paint, stderr, stdout } from "./streams.js";

const intervalMs = 100;

/** The files that one run has looked for, as they were at the time. */
export class Dependencies {
  readonly #versions = new Map<string, string>();
  #nextLook = 0;
  #changed: string | undefined;

  readonly add = (path: string): void => {
    if (!this.#versions.has(path)) this.#versions.set(path, versionOf(path));
  };

  /** A file that has changed since. Cheap enough to ask all the time. */
  get changed(): string | undefined {
    if (!this.#changed && performance.now() >= this.#nextLook) {
      this.#nextLook = performance.now() + intervalMs;
      this.#changed = [...this.#versions].find(([path, was]) => versionOf(path) !== was)?.[0];
    }
    return this.#changed;
  }
}

function versionOf(path: string): string {
  try {
    const { ino, size, mtimeMs } = statSync(path);
    return `${ino} ${size} ${mtimeMs}`;
  } catch {
    return "missing";
  }
}

export async function watch(
  path: string,
  run: (source: Source, dependencies: Dependencies) => Promise<Status>,
): Promise<Status> {
  const announce = (text: string) => stderr.write(`${paint(stderr, "dim", `[${text}]`)}\n`);
  // A mistyped path ends the command. Later, a missing file is only an editor saving it.
  if (versionOf(path) === "missing") readFile(path);
  for (;;) {
    const dependencies = new Dependencies();
    dependencies.add(path);
    await reportingFailure(() => run(readFile(path), dependencies));
    stdout.finishLine();
    if (stdout.closed) return Status.ok;
    if (!dependencies.changed) announce("watching for changes; Ctrl-C quits");
    while (!dependencies.changed) await sleep(intervalMs);
    announce(`${dependencies.changed} changed`);
    // Lets an editor finish writing.
    await sleep(intervalMs / 2);
  }
}
