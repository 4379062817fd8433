// Diagnostics, completion and hover, answered by the tools worker.

import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import { type Diagnostic as Lint, linter } from "@codemirror/lint";
import { type Extension, StateEffect, type Text } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import type { Diagnostic } from "vibescript-sandbox";
import { element, prose } from "../dom.js";
import { ask } from "../sandbox/tools.js";
import type { Setup } from "../setup.js";
import { highlighted } from "./language.js";

/** Asks for fresh diagnostics when the input, which declares the globals, has changed. */
export const recheck = StateEffect.define<null>();

export function offsetOf(doc: Text, line: number, column: number): number {
  const { from, to } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  return Math.min(from + column - 1, to);
}

function rangeOf(doc: Text, range: Pick<Diagnostic, "line" | "column" | "endLine" | "endColumn">) {
  return { from: offsetOf(doc, range.line, range.column), to: offsetOf(doc, range.endLine, range.endColumn) };
}

function toLint(doc: Text, diagnostic: Diagnostic): Lint {
  const { severity, message, fix } = diagnostic;
  const range = rangeOf(doc, diagnostic);
  const lint: Lint = { ...range, severity, message, renderMessage: () => element("span", {}, ...prose(message)) };
  if (fix) {
    const { from, to } = rangeOf(doc, fix);
    lint.actions = [
      {
        name: fix.title,
        // Edits above it may have moved the diagnostic since it was made.
        apply(view, movedTo) {
          const shift = movedTo - range.from;
          view.dispatch({ changes: { from: from + shift, to: to + shift, insert: fix.text } });
        },
      },
    ];
  }
  return lint;
}

/** Documentation is Markdown of the plainest kind: prose, and examples that are indented or fenced. */
function paragraph(text: string): HTMLElement {
  if (!/^( {4}|```)/.test(text)) return element("p", {}, ...prose(text));
  return element("pre", { className: "example" }, ...highlighted(text.replace(/^ {4}|^```.*\n?/gm, "").trimEnd()));
}

function card(signature: string | undefined, documentation: string | undefined): HTMLElement {
  return element(
    "div",
    { className: "documentation" },
    signature ? element("pre", {}, ...highlighted(signature)) : undefined,
    ...(documentation ? documentation.split(/\n\s*\n/) : []).map(paragraph),
  );
}

export function assistance(current: () => Setup): Extension {
  async function completions(context: CompletionContext): Promise<CompletionResult | null> {
    const inText = /comment|string/.test(syntaxTree(context.state).resolveInner(context.pos, -1).name);
    const isWanted = context.matchBefore(/(?:[\p{L}_@][\p{L}\d_]*|[^.]\.|::)$/u);
    if (!context.explicit && (inText || !isWanted)) return null;
    const found = await ask("complete", current(), context.pos);
    if (!found) return null;
    // With a name typed in full, Enter must start a new line, not pick a longer one.
    const typed = context.state.sliceDoc(found.from, context.pos);
    if (!context.explicit && found.items.some(({ label }) => label === typed)) return null;
    const options = found.items.map(({ label, kind, detail, documentation }) => ({
      label,
      type: kind,
      info: detail || documentation ? () => card(detail, documentation) : undefined,
    }));
    return { from: found.from, options };
  }

  return [
    linter(async ({ state: { doc } }) => (await ask("check", current()))?.map((found) => toLint(doc, found)) ?? [], {
      delay: 300,
      needsRefresh: ({ transactions }) => transactions.some(({ effects }) => effects.some((e) => e.is(recheck))),
    }),
    autocompletion({ override: [completions] }),
    hoverTooltip(async (_, offset) => {
      const found = await ask("hover", current(), offset);
      if (!found) return null;
      const { from, to, signature, documentation } = found;
      return { pos: from, end: to, above: true, create: () => ({ dom: card(signature, documentation) }) };
    }),
  ];
}
