import { acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { json, jsonParseLinter } from "@codemirror/lang-json";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { linter, lintKeymap } from "@codemirror/lint";
import { type ChangeSpec, EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
  tooltips,
} from "@codemirror/view";
import type { Setup } from "../setup.js";
import { assistance, offsetOf, recheck } from "./assistance.js";
import { colours, vibescript } from "./language.js";

export class Editor {
  protected readonly view: EditorView;
  readonly #extensions: Extension;

  constructor(parent: HTMLElement, label: string, extensions: Extension, onChange: () => void) {
    this.#extensions = [
      extensions,
      history(),
      EditorView.lineWrapping,
      indentOnInput(),
      bracketMatching(),
      closeBrackets(),
      highlightSpecialChars(),
      syntaxHighlighting(colours),
      tooltips({ parent: document.body }),
      // Tab is left to move the focus, so that the keyboard is never trapped here.
      keymap.of([
        { key: "Tab", run: acceptCompletion },
        ...closeBracketsKeymap,
        ...defaultKeymap,
        ...historyKeymap,
        ...lintKeymap,
      ]),
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && onChange()),
    ];
    this.view = new EditorView({ parent });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Starts afresh, with no history to undo into another document. */
  open(text: string): void {
    this.view.setState(EditorState.create({ doc: text, extensions: this.#extensions }));
    this.view.scrollDOM.scrollTo(0, 0);
  }

  /** Changes the text as one edit that can be undone, leaving the cursor where it was. */
  rewrite(text: string): void {
    const { doc } = this.view.state;
    const lines = text.split("\n");
    const changes =
      lines.length === doc.lines
        ? lines.map((line, index) => difference(doc.line(index + 1), line))
        : difference({ from: 0, text: this.text }, text);
    if (text !== this.text) this.view.dispatch({ changes, annotations: isolateHistory.of("full") });
  }
}

/** The one edit, as short as possible, that turns a stretch of the document into `wanted`. */
function difference({ from, text }: { from: number; text: string }, wanted: string): ChangeSpec {
  const shorter = Math.min(text.length, wanted.length);
  let start = 0;
  while (start < shorter && text[start] === wanted[start]) start++;
  let end = 0;
  while (start + end < shorter && text.at(-1 - end) === wanted.at(-1 - end)) end++;
  return { from: from + start, to: from + text.length - end, insert: wanted.slice(start, wanted.length - end) };
}

export function inputEditor(parent: HTMLElement, onChange: () => void): Editor {
  const lintJson = jsonParseLinter();
  const extensions = [
    json(),
    linter((view) => (view.state.doc.toString().trim() ? lintJson(view) : [])),
    placeholder('{ "name": "Ada" }'),
  ];
  return new Editor(parent, "Input as JSON", extensions, onChange);
}

const markFailure = StateEffect.define<number | null>();

const failedLine = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { docChanged, effects }) {
    const effect = effects.find((candidate) => candidate.is(markFailure));
    if (!effect) return docChanged ? Decoration.none : marks;
    if (effect.value === null) return Decoration.none;
    return Decoration.set(Decoration.line({ class: "failed-line" }).range(effect.value));
  },
  provide: (field) => EditorView.decorations.from(field),
});

export class ScriptEditor extends Editor {
  constructor(parent: HTMLElement, current: () => Setup, onChange: () => void) {
    const extensions = [
      vibescript,
      assistance(current),
      failedLine,
      lineNumbers(),
      highlightActiveLine(),
      highlightActiveLineGutter(),
      placeholder('puts "Hello"'),
    ];
    super(parent, "Script", extensions, onChange);
  }

  recheck(): void {
    this.view.dispatch({ effects: recheck.of(null) });
  }

  /** Highlights the line on which a run failed, until the next edit or run. */
  markFailure(line: number | undefined): void {
    const start = line === undefined ? null : offsetOf(this.view.state.doc, line, 1);
    this.view.dispatch({ effects: markFailure.of(start) });
    if (start === null) return;
    // Scrolls the editor alone: on a phone, the page is on its way to the outcome.
    const { scrollDOM } = this.view;
    const top = this.view.lineBlockAt(start).top - scrollDOM.scrollTop;
    if (top < 0 || top > scrollDOM.clientHeight - 48) scrollDOM.scrollTop += top - scrollDOM.clientHeight / 2;
  }

  goTo(line: number, column: number): void {
    this.view.dispatch({ selection: { anchor: offsetOf(this.view.state.doc, line, column) }, scrollIntoView: true });
    this.view.focus();
  }
}
