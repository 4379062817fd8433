// Shows a run: its output and calls as they happen, an approval prompt, then the result or error.

import type { Frame, Outcome, ScriptError } from "vibescript-sandbox";
import { button, byId, type Child, element, prose } from "../dom.js";
import { highlighted } from "../editor/language.js";
import type { Call, Chunk } from "../sandbox/run-worker.js";
import { layOut } from "./layout.js";

/** More text than this would make the page stutter. The whole of it can be downloaded. */
const maxShownCharacters = 20_000;
const maxShownChunks = 500;
const maxShownCalls = 50;

type Tone = "idle" | "busy" | "ok" | "limit" | "error";

const quotaNames: Record<string, string> = { steps: "Step", recursion: "Depth", hostCalls: "Host call" };

export interface OutcomeActions {
  decide(approved: boolean): void;
  goTo(line: number, column: number): void;
}

export class OutcomePanel {
  readonly #actions: OutcomeActions;
  readonly #report = byId("report");
  readonly #outputSlot = element("div");
  readonly #callsSlot = element("div");
  readonly #verdictSlot = element("div");
  #output: Chunk[] = [];
  #calls = new Map<string, Call>();

  constructor(actions: OutcomeActions) {
    this.#actions = actions;
    this.#report.append(this.#outputSlot, this.#callsSlot, this.#verdictSlot);
  }

  invite(text: string): void {
    this.#clear();
    this.#conclude("idle", "Not run yet", element("p", { className: "invitation" }, text));
  }

  begin(): void {
    this.#clear();
    this.#conclude("busy", "Running");
  }

  progress(output: Chunk[], calls: Call[]): void {
    for (const chunk of output) this.#output.push(chunk);
    for (const call of calls) this.#calls.set(call.id, call);
    if (output.length > 0) this.#showOutput();
    if (calls.length > 0) this.#showCalls();
  }

  ask(display: string): void {
    const answer = (approved: boolean) => () => {
      this.#report.focus({ preventScroll: true });
      this.#conclude("busy", "Running");
      this.#actions.decide(approved);
    };
    const prompt = element(
      "div",
      { className: "notice approval", role: "group", ariaLabel: "Approval", tabIndex: -1 },
      element("h3", {}, "The script asks for your approval"),
      element("pre", {}, ...highlighted(display.slice(0, maxShownCharacters))),
      element("div", {}, button("primary", answer(true), "Approve"), button("", answer(false), "Deny")),
    );
    this.#conclude("limit", "Waiting for you", prompt);
    // The prompt takes the focus, not its button, so that a stray Enter approves nothing.
    prompt.focus();
  }

  finish(outcome: Outcome, milliseconds: number): void {
    if (outcome.ok) this.#conclude("ok", "Finished", this.#result(String(outcome.value)));
    else if (outcome.error.kind === "aborted") this.stopped();
    else this.#fail(outcome.error);
    const seconds = milliseconds / 1000;
    byId("elapsed").textContent = seconds < 1 ? `${milliseconds.toFixed(1)} ms` : `${seconds.toFixed(2)} s`;
  }

  stopped(): void {
    this.#conclude("idle", "Stopped", notice("idle", "Stopped", element("p", {}, "You stopped the script.")));
  }

  refuse(message: string): void {
    this.#conclude("error", "Not run", notice("error", "The script was not run", element("p", {}, message)));
  }

  #clear(): void {
    this.#output = [];
    this.#calls.clear();
    this.#outputSlot.replaceChildren();
    this.#callsSlot.replaceChildren();
  }

  #conclude(tone: Tone, status: string, ...content: Node[]): void {
    byId("outcome").dataset.tone = tone;
    byId("status").textContent = status;
    byId("elapsed").textContent = "";
    this.#verdictSlot.replaceChildren(...content);
    const overhang = this.#verdictSlot.offsetTop + this.#verdictSlot.offsetHeight - this.#report.clientHeight;
    this.#report.scrollTop = Math.min(overhang + 16, this.#verdictSlot.offsetTop - 16);
  }

  #showOutput(): void {
    const shown: Child[] = [];
    let room = maxShownCharacters;
    for (const { text, stream } of this.#output.slice(-maxShownChunks).reverse()) {
      if (room > 0) shown.unshift(element("span", { className: stream }, text.slice(-room)));
      room -= text.length;
    }
    const isCut = room < 0 || this.#output.length > maxShownChunks;
    const whole = () => this.#output.map(({ text }) => text).join("");
    const output = element("pre", { id: "output" }, ...shown);
    this.#outputSlot.replaceChildren(
      part("Output", isCut && cutNote("Only the end is shown.", "output", whole), output),
    );
    output.scrollTop = output.scrollHeight;
  }

  #showCalls(): void {
    const rows = [...this.#calls.values()].slice(-maxShownCalls).map(({ display, status }) => {
      const call = element("code", {}, ...highlighted(display.length > 200 ? `${display.slice(0, 200)}…` : display));
      return element("li", {}, call, element("span", { className: `tag ${status}` }, status));
    });
    const title =
      rows.length < this.#calls.size ? `Last ${rows.length} of ${this.#calls.size} host calls` : "Host calls";
    this.#callsSlot.replaceChildren(part(title, element("ol", { id: "calls" }, ...rows)));
  }

  #result(display: string): HTMLElement {
    const isCut = display.length > maxShownCharacters;
    const columns = Math.floor((this.#report.clientWidth - 60) / 7.8);
    const text = isCut ? [display.slice(0, maxShownCharacters)] : highlighted(layOut(display, columns));
    const note = isCut && cutNote("Only the start is shown.", "result", () => display);
    return part("Result", note, element("pre", { id: "result" }, ...text));
  }

  #fail(error: ScriptError): void {
    const [tone, status] = classify(error);
    const trace = traceOf(error).map(({ function: name, line, column, count }) =>
      element(
        "li",
        {},
        button("link", () => this.#actions.goTo(line, column), `line ${line}`),
        name && element("code", {}, name),
        count > 1 && element("span", { className: "tag" }, `× ${count}`),
      ),
    );
    const structured = element(
      "details",
      { id: "structured" },
      element("summary", {}, "The structured error, as the host gets it"),
      element("pre", {}, ...highlighted(JSON.stringify(error, null, 2))),
    );
    const card = notice(
      tone,
      error.type,
      element("p", { id: "message" }, ...prose(error.message)),
      error.codeFrame && element("pre", { className: "code-frame" }, error.codeFrame),
      trace.length > 0 && element("ol", { id: "trace", ariaLabel: "Trace" }, ...trace),
    );
    this.#conclude(tone, status, card, structured);
  }
}

function classify({ kind, quota }: ScriptError): [Tone, string] {
  if (kind === "denied") return ["limit", "Denied"];
  if (!quota) return ["error", kind === "compile" ? "Did not compile" : "Failed"];
  return ["limit", `${quotaNames[quota] ?? quota.charAt(0).toUpperCase() + quota.slice(1)} limit reached`];
}

/** The error's frames with repeats folded, or just its place if it has none. */
function traceOf({ frames, line, column = 1 }: ScriptError): (Frame & { count: number })[] {
  if (!frames?.length) return line ? [{ function: "", line, column, count: 1 }] : [];
  const trace: (Frame & { count: number })[] = [];
  for (const frame of frames) {
    const last = trace.at(-1);
    if (last?.function === frame.function && last.line === frame.line) last.count++;
    else trace.push({ ...frame, count: 1 });
  }
  return trace;
}

function part(title: string, ...content: Child[]): HTMLElement {
  return element("section", { className: "part" }, element("h3", {}, title), ...content);
}

function notice(tone: Tone, title: string, ...content: Child[]): HTMLElement {
  return element("div", { className: `notice ${tone}` }, element("h3", {}, title), ...content);
}

function cutNote(text: string, name: string, whole: () => string): HTMLElement {
  const download = () => {
    const href = URL.createObjectURL(new Blob([whole()], { type: "text/plain" }));
    element("a", { href, download: `${name}.txt` }).click();
    URL.revokeObjectURL(href);
  };
  return element("p", { className: "cut" }, `${text} `, button("link", download, `Download the whole ${name}`));
}
