// Words errors and diagnostics for a terminal or a log.

import type { Diagnostic, ScriptError } from "vibescript-sandbox";
import type { Source } from "./files.js";
import { limitFlags } from "./limits.js";
import type { ModuleRoots } from "./modules.js";
import { paint, type Stream } from "./streams.js";
import { plural } from "./text.js";

type Place = Pick<ScriptError, "file" | "line" | "column">;

export function describeError(error: ScriptError, stream: Stream, modules?: ModuleRoots): string {
  const locate = ({ file, line, column }: Place) =>
    [file && (modules?.pathOf(file) ?? file), line, column].filter(Boolean).join(":");
  const place = locate(error);
  const heading = `${paint(stream, "red", `${error.type}:`)} ${error.message}`;
  const lines = [place ? `${paint(stream, "bold", `${place}:`)} ${heading}` : heading];

  if (error.codeFrame) lines.push(error.codeFrame.trimEnd());
  if (error.frames && error.frames.length > 1) {
    const trace = error.frames.map((frame) => `  at ${frame.function} (${locate(frame)})`);
    lines.push(...foldRepeats(trace).map((line) => paint(stream, "dim", line)));
  }
  const limit = Object.entries(limitFlags).find(([quota]) => quota === error.quota)?.[1];
  if (limit) lines.push(hint(stream, `-${limit.flag} raises this limit`));
  return `${lines.join("\n")}\n`;
}

export function hint(stream: Stream, text: string): string {
  return `${paint(stream, "cyan", "hint:")} ${text}`;
}

function foldRepeats(lines: string[]): string[] {
  const runs: { line: string; count: number }[] = [];
  for (const line of lines) {
    const last = runs.at(-1);
    if (last?.line === line) last.count++;
    else runs.push({ line, count: 1 });
  }
  return runs.map(({ line, count }) => (count > 1 ? `${line}, ${plural(count, "time")}` : line));
}

/** One `path:line:column: message` line each, with a code frame where a person is reading. */
export function describeDiagnostics(found: Diagnostic[], source: Source, stream: Stream): string {
  const lines = stream.isTerminal ? source.text.split(/\r?\n/) : [];
  return found
    .map((diagnostic) => {
      const { severity, line, column, message } = diagnostic;
      const place = paint(stream, "bold", `${source.name}:${line}:${column}:`);
      const label = severity === "warning" ? `${paint(stream, "yellow", "warning:")} ` : "";
      const text = lines[line - 1];
      const frame = text === undefined ? "" : underline(diagnostic, text, stream);
      return `${place} ${label}${message}\n${frame}`;
    })
    .join("");
}

const frameWidth = 120;

function underline(diagnostic: Diagnostic, text: string, stream: Stream): string {
  const { line, column, endLine, endColumn, severity, fix } = diagnostic;
  const start = text.length > frameWidth ? Math.max(0, column - 1 - frameWidth / 2) : 0;
  const shown = text.slice(start, start + frameWidth).replace(/[^\P{Cc}\t]/gu, "?");
  const lead = shown.slice(0, column - 1 - start).replace(/[^\t]/g, " ");
  const marked = shown.slice(lead.length, endLine === line ? endColumn - 1 - start : undefined);
  const colour = severity === "error" ? "red" : "yellow";
  const carets = paint(stream, colour, "^".repeat(Math.max(1, marked.length)));
  const gutter = (label: string) => paint(stream, "dim", `${label.padStart(String(line).length)} |`);
  const repair = fix ? ` ${paint(stream, "cyan", fix.title)}` : "";
  return `${gutter(String(line))} ${shown}\n${gutter("")} ${lead}${carets}${repair}\n\n`;
}
