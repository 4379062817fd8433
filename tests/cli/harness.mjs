// Drives the real `vibes` command: through pipes, as a live process, or on a pseudo-terminal.
import { spawn, spawnSync } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { stripVTControlCharacters } from "node:util";
import pty from "@lydell/node-pty";

const manifestUrl = new URL("../../package.json", import.meta.url);
export const manifest = JSON.parse(readFileSync(manifestUrl, "utf8"));
export const bin = fileURLToPath(new URL(manifest.bin.vibes, manifestUrl));

/** Only a guard against hanging: no test depends on how fast the machine is. */
const patienceMs = 60_000;

const scratch = mkdtempSync(join(tmpdir(), "vibes-"));
after(() => rmSync(scratch, { recursive: true }));

/** A new folder that holds these files. */
export function project(files = {}) {
  const folder = mkdtempSync(join(scratch, "project-"));
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return folder;
}

const environment = (extra) => ({ ...process.env, NO_COLOR: "", TERM: "xterm", VIBES_HISTORY: "", ...extra });

export function vibes(args, { cwd = scratch, input = "" } = {}) {
  const options = { cwd, input, env: environment(), encoding: "utf8", timeout: patienceMs, maxBuffer: 1 << 28 };
  const { status, stdout, stderr } = spawnSync(process.execPath, [bin, ...args], options);
  return { status, stdout, stderr };
}

/** What a process has printed so far. */
class Screen extends EventEmitter {
  raw = "";
  #seen = 0;

  add = (data) => {
    this.raw += data;
    this.emit("data");
  };

  get text() {
    return stripVTControlCharacters(this.raw).replaceAll("\r", "");
  }

  /** Waits for `wanted` to appear after the last thing waited for, and gives the text up to its end. */
  async expect(wanted) {
    const signal = AbortSignal.timeout(patienceMs);
    while (!this.text.includes(wanted, this.#seen)) {
      await once(this, "data", { signal }).catch(() => {
        throw new Error(`expected ${JSON.stringify(wanted)} in:\n${this.text.slice(this.#seen).slice(-2000)}`);
      });
    }
    const from = this.#seen;
    this.#seen = this.text.indexOf(wanted, from) + wanted.length;
    return this.text.slice(from, this.#seen);
  }
}

export function start(t, args, { cwd = scratch } = {}) {
  const child = spawn(process.execPath, [bin, ...args], { cwd, env: environment() });
  t.after(() => child.kill("SIGKILL"));
  const [stdout, stderr] = [new Screen(), new Screen()];
  child.stdout.setEncoding("utf8").on("data", stdout.add);
  child.stderr.setEncoding("utf8").on("data", stderr.add);
  return { child, stdout, stderr, exited: once(child, "close") };
}

export function terminal(t, args, { cwd = scratch, env } = {}) {
  const child = pty.spawn(process.execPath, [bin, ...args], { cwd, env: environment(env), cols: 120, rows: 40 });
  const screen = new Screen();
  let isRunning = true;
  child.onData(screen.add);
  t.after(() => isRunning && child.kill("SIGKILL"));
  const exited = new Promise((resolve) => child.onExit(resolve)).finally(() => {
    isRunning = false;
  });
  return Object.assign(screen, { type: (keys) => child.write(keys), exited });
}

/** One call of one builtin, which would take minutes. */
export const longBuiltin = '("ab" * 20_000_000).match?(/[ab]{900}c/)';
