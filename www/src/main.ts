import { byId } from "./dom.js";
import { inputEditor, ScriptEditor } from "./editor/editors.js";
import { type Entry, entryById, sharedEntry, welcomeEntry } from "./gallery.js";
import { GalleryPanel } from "./panels/gallery.js";
import { LimitsPanel } from "./panels/limits.js";
import { copy, toast } from "./panels/messages.js";
import { OutcomePanel } from "./panels/outcome.js";
import { setUpTheme } from "./panels/theme.js";
import type { News } from "./sandbox/run-worker.js";
import { Runner } from "./sandbox/runner.js";
import { ask } from "./sandbox/tools.js";
import { type Setup, serialize } from "./setup.js";
import { fromFragment, isShareLink, toFragment } from "./share.js";
import { toJavaScript } from "./snippet.js";
import { loadDraft, recall, saveDraft, store } from "./storage.js";

let entry = welcomeEntry;
/** The text that the latest run was given, to which its line numbers refer. */
let sourceOfRun = "";

const runner = new Runner(hear);
const script = new ScriptEditor(byId("script"), current, edited);
const input = inputEditor(byId("input"), () => {
  script.recheck();
  edited();
});
const limits = new LimitsPanel(edited);
const gallery = new GalleryPanel((chosen) => {
  leaveLink();
  open(chosen);
});
const outcome = new OutcomePanel({
  decide: (approved) => runner.decide(approved),
  goTo: (line, column) => script.goTo(line, column),
});

function current(): Setup {
  return { source: script.text, input: input.text, ...limits.limits };
}

function open(chosen: Entry, setup = loadDraft(chosen.id) ?? chosen.setup): void {
  entry = chosen;
  runner.abandon();
  setRunning(false);
  limits.limits = setup;
  input.open(setup.input);
  script.open(setup.source);
  byId("title").textContent = entry.title;
  byId("blurb").textContent = entry.blurb;
  byId<HTMLDetailsElement>("input-pane").open = setup.input !== "";
  showPlace();
  // Only our own examples, as we wrote them, run without being asked.
  if (setup === entry.setup && !entry.invitation) run();
  else outcome.invite(entry.invitation ?? "Your changes are as you left them. Press Run.");
}

function showPlace(): void {
  if (!isShareLink(location.hash)) store("current", entry.id);
  gallery.show(entry);
  byId("reset").hidden = entry.setup.source === "" || !loadDraft(entry.id);
}

function edited(): void {
  const setup = current();
  const isChanged = serialize(setup) !== serialize(entry.setup);
  if (!saveDraft(entry.id, isChanged ? setup : undefined)) toast("This browser is not keeping your draft.");
  leaveLink();
  showPlace();
}

/** Once the page shows something other than what the link holds, a reload must not bring that back. */
function leaveLink(): void {
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
}

async function openLink(): Promise<boolean> {
  if (!isShareLink(location.hash)) return false;
  try {
    open(sharedEntry, await fromFragment(location.hash));
    return true;
  } catch (error) {
    toast((error as Error).message);
    leaveLink();
    return false;
  }
}

function run(): void {
  if (!limits.validate()) return;
  sourceOfRun = script.text;
  script.markFailure(undefined);
  limits.showUsage();
  outcome.begin();
  setRunning(true);
  runner.run(current());
}

function runAndWatch(): void {
  run();
  byId("outcome").scrollIntoView({ block: "nearest" });
}

function hear(news: News): void {
  setRunning(news.kind === "progress" || news.kind === "ask");
  if (news.kind === "progress") outcome.progress(news.output, news.calls);
  else if (news.kind === "ask") outcome.ask(news.display);
  else if (news.kind === "stopped") outcome.stopped();
  else if (news.kind === "refused") outcome.refuse(news.message);
  else {
    outcome.finish(news.outcome, news.milliseconds);
    limits.showUsage(news.outcome);
    if (!news.outcome.ok && script.text === sourceOfRun) script.markFailure(news.outcome.error.line);
  }
}

function setRunning(isRunning: boolean): void {
  const stop = byId<HTMLButtonElement>("stop");
  if (!isRunning && document.activeElement === stop) byId("run").focus();
  stop.disabled = !isRunning;
}

async function format(): Promise<void> {
  const setup = current();
  const formatted = await ask("format", setup);
  if (!formatted || script.text !== setup.source) return;
  if (!formatted.ok) toast(`Line ${formatted.error.line}: ${formatted.error.message}`);
  else if (formatted.text === setup.source) toast("Already tidy.");
  else script.rewrite(formatted.text);
}

function reset(): void {
  limits.limits = entry.setup;
  input.rewrite(entry.setup.input);
  script.rewrite(entry.setup.source);
  edited();
  byId("run").focus();
  toast("Back to the original. Undo in the editor brings your text back.");
}

async function share(): Promise<void> {
  history.replaceState(null, "", await toFragment(current()));
  await copy(location.href, "Link copied. It holds the script, its input and its limits.");
}

const actions: Record<string, () => unknown> = {
  run: runAndWatch,
  stop: () => runner.stop(),
  format,
  reset,
  share,
  "copy-js": () => copy(toJavaScript(current()), "Copied a JavaScript module that runs this set-up."),
};

for (const [id, action] of Object.entries(actions)) {
  byId(id).addEventListener("click", async () => {
    try {
      await action();
    } catch (error) {
      toast((error as Error).message);
    }
  });
}

addEventListener(
  "keydown",
  (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) runAndWatch();
    else if (event.code === "KeyF" && event.shiftKey && event.altKey) format();
    else return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);
addEventListener("hashchange", openLink);

if (/Mac|iPhone|iPad/.test(navigator.userAgent)) byId("run").querySelector("kbd")?.replaceChildren("⌘ ↵");
setUpTheme();
if (!(await openLink())) open(entryById(recall("current")) ?? welcomeEntry);
