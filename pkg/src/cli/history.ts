import { appendFileSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

export const historySize = 1000;

/** An empty `VIBES_HISTORY` names no file, so nothing is kept. */
const path = process.env.VIBES_HISTORY ?? join(homedir(), ".vibes_history");

/** The latest lines first, as `readline` wants them. */
export function loadHistory(): string[] {
  try {
    return readFileSync(path, "utf8").split("\n").filter(Boolean).slice(-historySize).reverse();
  } catch {
    return [];
  }
}

/** Appends, so that several REPLs at once do not erase each other's lines. */
export function remember(line: string): void {
  try {
    if (line.trim()) appendFileSync(path, `${line}\n`, { mode: 0o600 });
  } catch {
    // History is a convenience: the REPL must work in a read-only home.
  }
}
