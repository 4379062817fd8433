// Colours and indents as you type. It only has to look right: the real parser gives the diagnostics.

import { HighlightStyle, StreamLanguage, type StringStream } from "@codemirror/language";
import { highlightCode, tags } from "@lezer/highlight";
import { type Child, element } from "../dom.js";

const words = (list: string) => new Set(list.split(" "));
const openers = words("begin case class def do enum for module");
/** These open a block only where a value may start. After one, they are modifiers. */
const modifiers = words("if unless until while");
/** Those of the remaining keywords after which a modifier may follow. */
const jumps = words("break end next raise retry return yield");
const keywords = words(
  "alias else elsif ensure export getter in private property protected public rescue setter then when",
);
const atoms = words("false nil self true");
const types = words("any array bool duration float hash int money number range string symbol time");

const name = /^[\p{L}_][\p{L}\d_]*[?!]?/u;
const outdented = /^\s*(?:(?:end|else|elsif|when|rescue|ensure)\b|[\]})])/;

interface State {
  /** The open quotes and, inside their interpolations, braces. */
  nesting: string[];
  /** For each open block or bracket, the indentation of the line that opened it. */
  blocks: number[];
  previous: "value" | "dot" | "def" | "annotation" | "other";
  /** Whether a `do` on this line belongs to a loop that has already opened a block. */
  inLoopHeader: boolean;
  inComment: boolean;
}

function token(stream: StringStream, state: State): string | null {
  if (stream.sol()) {
    state.previous = "other";
    state.inLoopHeader = false;
    if (state.inComment || stream.match(/^=begin\b/)) {
      state.inComment = !stream.match(/^=end\b/);
      stream.skipToEnd();
      return "comment";
    }
  }
  const quote = state.nesting.at(-1);
  if (quote && quote !== "{") return stringPart(stream, state, quote);
  if (stream.eatSpace()) return null;
  if (stream.match(/^#.*/)) return "comment";

  const { previous } = state;
  state.previous = "value";
  if (stream.match(/^["']/)) {
    state.nesting.push(stream.current());
    return "string";
  }
  if (stream.match(/^(?:0[xbod][\da-f_]+|\d[\d_]*(?:\.\d[\d_]*)?(?:e[+-]?\d+)?)/i)) return "number";
  if (stream.match(/^:[\p{L}_][\p{L}\d_]*[?!]?/u)) return "atom";
  if (stream.match(/^@@?[\p{L}\d_]+/u)) return "variableName.special";
  if (previous !== "value" && previous !== "def") {
    if (stream.match(/^\/(?:\\.|\[(?:\\.|[^\]\\])*\]|[^/\\[])+\/[im]*/)) return "regexp";
    if (stream.match(/^%[wi](?:\[[^\]]*\]|\([^)]*\))/i)) return "string";
  }
  return stream.match(name) ? word(stream, state, previous) : punctuation(stream, state);
}

function stringPart(stream: StringStream, state: State, quote: string): string {
  if (quote === '"' && stream.match("#{")) {
    state.nesting.push("{");
    state.previous = "other";
    return "escape";
  }
  if (stream.match(/^\\.?/)) return quote === '"' ? "escape" : "string";
  if (stream.next() === quote) state.nesting.pop();
  else stream.eatWhile(/[^"'#\\]/);
  state.previous = "value";
  return "string";
}

function word(stream: StringStream, state: State, previous: State["previous"]): string | null {
  const text = stream.current();
  if (previous === "dot" || (previous === "def" && text !== "self")) return "variableName.function";
  if (stream.match(/^:(?!:)/)) {
    state.previous = "annotation";
    return "propertyName";
  }
  if (atoms.has(text)) return "atom";
  if (/^\p{Lu}/u.test(text)) return "typeName";
  if (stream.peek() === "(" && !jumps.has(text) && !modifiers.has(text)) return "variableName.function";
  if (previous === "annotation" && types.has(text.replace("?", ""))) return "typeName";
  if (![openers, modifiers, jumps, keywords].some((set) => set.has(text))) return null;

  const opens = modifiers.has(text)
    ? previous !== "value"
    : openers.has(text) && !(text === "do" && state.inLoopHeader);
  if (opens) state.blocks.push(stream.indentation());
  if (text === "end") state.blocks.pop();
  if (opens && /^(?:for|until|while)$/.test(text)) state.inLoopHeader = true;
  if (!jumps.has(text)) state.previous = text === "def" ? "def" : "other";
  return "keyword";
}

function punctuation(stream: StringStream, state: State): string {
  const isAnnotation = stream.match("->");
  if (!isAnnotation && !stream.match(/^(?:::|\.{2,3})/)) stream.next();
  const text = stream.current();
  if (state.nesting.length > 0 && text === "{") state.nesting.push(text);
  if (state.nesting.length > 0 && text === "}") {
    state.nesting.pop();
    if (state.nesting.at(-1) !== "{") return "escape";
  }
  if ("([{".includes(text)) state.blocks.push(stream.indentation());
  if (")]}".includes(text)) state.blocks.pop();
  else if (text === ".") state.previous = "dot";
  else state.previous = isAnnotation || text === "<" ? "annotation" : "other";
  return "punctuation";
}

export const vibescript = StreamLanguage.define<State>({
  name: "vibescript",
  startState: () => ({ nesting: [], blocks: [], previous: "other", inLoopHeader: false, inComment: false }),
  token,
  indent({ blocks, nesting, inComment }, line, { unit }) {
    if (nesting.length > 0 || inComment) return null;
    const opener = blocks.at(-1);
    return opener === undefined ? 0 : opener + (outdented.test(line) ? 0 : unit);
  },
  languageData: {
    commentTokens: { line: "#" },
    // One letter past the keyword too, to take the outdent back when `end` grows into `ending`.
    indentOnInput: /^\s*(?:(?:end|else|elsif|when|rescue|ensure)\w?|[\]})])$/,
    wordChars: "?!",
  },
});

export const colours = HighlightStyle.define([
  { tag: tags.keyword, class: "syntax-keyword" },
  { tag: [tags.string, tags.regexp], class: "syntax-string" },
  { tag: [tags.number, tags.atom, tags.bool, tags.null], class: "syntax-constant" },
  { tag: [tags.escape, tags.special(tags.variableName)], class: "syntax-special" },
  { tag: tags.function(tags.variableName), class: "syntax-function" },
  { tag: tags.typeName, class: "syntax-type" },
  { tag: tags.propertyName, class: "syntax-label" },
  { tag: tags.punctuation, class: "syntax-punctuation" },
  { tag: tags.comment, class: "syntax-comment" },
]);

/** Code as coloured text, for use outside an editor. */
export function highlighted(code: string): Child[] {
  const parts: Child[] = [];
  highlightCode(
    code,
    vibescript.parser.parse(code),
    colours,
    (text, className) => parts.push(className ? element("span", { className }, text) : text),
    () => parts.push("\n"),
  );
  return parts;
}
