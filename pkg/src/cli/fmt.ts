import { writeFileSync } from "node:fs";
import { format } from "vibescript-sandbox/tools";
import type { Arguments } from "./arguments.js";
import { forEachSource, type Source, scriptsIn, standardInput, withFile } from "./files.js";
import { describeDiagnostics } from "./report.js";
import { Status, UsageError } from "./status.js";
import { stderr, stdout } from "./streams.js";

export function main(given: Arguments): Promise<Status> {
  given.refuseTogether("w", "check");
  if (given.has("w") && given.operands.includes(standardInput)) {
    throw new UsageError("-w cannot rewrite standard input");
  }
  return forEachSource(scriptsIn(given), (source) => {
    const original = source.text.replaceAll("\r\n", "\n");
    const formatted = format(original);
    if (!formatted.ok) {
      stderr.write(describeDiagnostics([formatted.error], source, stderr));
      return Status.failure;
    }
    const isChanged = formatted.text !== original;
    if (given.has("check")) {
      if (isChanged) stdout.write(`${source.name}\n`);
      return isChanged ? Status.failure : Status.ok;
    }
    if (!given.has("w")) stdout.write(formatted.text);
    else if (isChanged) rewrite(source, formatted.text);
    return Status.ok;
  });
}

/** Keeps the file's byte order mark and line endings, which are its owner's choice. */
function rewrite({ name, text, hasByteOrderMark }: Source, formatted: string): void {
  const lineEnding = /\r?\n/.exec(text)?.[0] ?? "\n";
  const contents = (hasByteOrderMark ? "\uFEFF" : "") + formatted.replaceAll("\n", lineEnding);
  withFile("write", name, () => writeFileSync(name, contents));
}
