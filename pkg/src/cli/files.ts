import { isUtf8 } from "node:buffer";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join, normalize } from "node:path";
import type { Arguments } from "./arguments.js";
import { CommandError, reportingFailure, Status, UsageError } from "./status.js";
import { stderr } from "./streams.js";

export interface Source {
  /** What messages call it. */
  name: string;
  /** The root for the script's own modules. */
  folder: string;
  /** Without a byte order mark. */
  text: string;
  hasByteOrderMark?: boolean;
}

export const standardInput = "-";

/** Does something to a file, and words a failure for the user. */
export function withFile<T>(verb: string, path: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const reason = /^\w+: (.*?),/.exec(message)?.[1] ?? message;
    const Kind = code === "ENOENT" || code === "EISDIR" ? UsageError : CommandError;
    throw new Kind(`cannot ${verb} ${path}: ${reason}`);
  }
}

export function readFile(path: string): Source {
  const bytes = withFile("read", path, () => readFileSync(path));
  return decode(path, dirname(path), bytes);
}

/** Reads a file named on the command line, where "-" is standard input. */
export async function readOperand(path: string): Promise<Source> {
  if (path !== standardInput) return readFile(path);
  const { buffer } = await import("node:stream/consumers");
  return decode("<stdin>", ".", await buffer(process.stdin));
}

function decode(name: string, folder: string, bytes: Uint8Array): Source {
  if (!isUtf8(bytes)) throw new CommandError(`${name} is not UTF-8 text; save it as UTF-8 and try again`);
  const text = new TextDecoder().decode(bytes);
  // Such a file is one line, so a comment at its top would silently be all of it.
  if (!text.includes("\n") && text.trimEnd().includes("\r"))
    throw new CommandError(`${name} ends its lines with CR alone; save it with LF or CRLF`);
  return { name, folder, text, hasByteOrderMark: Buffer.byteLength(text) < bytes.length };
}

/** Replaces each folder by the files under it whose names end in `suffix`, in a stable order. */
export function findFiles(paths: string[], suffix: string): string[] {
  const found = paths.flatMap((path) =>
    path !== standardInput && withFile("read", path, () => statSync(path)).isDirectory()
      ? filesUnder(path, suffix)
      : normalize(path),
  );
  return [...new Set(found)];
}

function filesUnder(folder: string, suffix: string): string[] {
  return withFile("read", folder, () => readdirSync(folder, { withFileTypes: true }))
    .filter(({ name }) => !name.startsWith(".") && name !== "node_modules")
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return filesUnder(path, suffix);
      return entry.name.endsWith(suffix) ? path : [];
    });
}

/** The scripts that a command's PATH operands stand for. */
export function scriptsIn({ operands }: Arguments): string[] {
  if (operands.length === 0) {
    throw new UsageError(`name a file or a folder, or "-" for standard input`);
  }
  const paths = findFiles(operands, ".vibe");
  if (paths.length === 0) stderr.write(`vibes: no .vibe files in ${operands.join(", ")}\n`);
  return paths;
}

/** Visits every file, even after one has failed, and gives the worst status. */
export async function forEachSource(paths: string[], visit: (source: Source) => Status): Promise<Status> {
  let worst: Status = Status.ok;
  for (const path of paths) {
    const status = await reportingFailure(async () => visit(await readOperand(path)));
    if (status > worst) worst = status;
  }
  return worst;
}
