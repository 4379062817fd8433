import { type CompleterResult, createInterface, type Interface } from "node:readline";
import { complete, isIncomplete } from "vibescript-sandbox/tools";
import type { Arguments } from "./arguments.js";
import { version } from "./help.js";
import { historySize, loadHistory, remember } from "./history.js";
import { limitsFrom } from "./limits.js";
import { modulePathsFrom } from "./modules.js";
import { RemoteSession } from "./remote-session.js";
import { Status, UsageError } from "./status.js";
import { paint, stdout } from "./streams.js";
import { table } from "./text.js";
import type { Request } from "./worker.js";

const commands = {
  ":help": "Show this help",
  ":vars": "List the variables and their values",
  ":functions": "List the functions",
  ":last_error": "Show the last error again",
  ":reset": "Forget every variable and definition",
  ":quit": "Leave",
};

const keys = {
  Tab: "Complete a name",
  "Up, Down": "Recall earlier lines",
  "Ctrl-C": "Stop the running entry, or discard the one being typed",
  "Ctrl-D": "Leave",
};

export async function main(given: Arguments): Promise<Status> {
  if (given.operands.length > 0) {
    throw new UsageError(`repl takes no file; "vibes run ${given.operands[0]}" runs one`);
  }
  const limits = limitsFrom(given);
  const roots = [".", ...modulePathsFrom(given)];
  await new Repl(() => new RemoteSession(limits, roots)).run();
  return Status.ok;
}

class Repl {
  readonly #openSession: () => RemoteSession;
  readonly #isInteractive = process.stdin.isTTY === true && stdout.isTerminal;
  readonly #input: Interface;
  #session: RemoteSession;
  /** The lines of an entry that is not complete yet. */
  #entry = "";
  #hasInputEnded = false;
  #isDone = false;

  constructor(openSession: () => RemoteSession) {
    this.#openSession = openSession;
    this.#session = openSession();
    this.#input = createInterface({
      input: process.stdin,
      crlfDelay: Infinity,
      ...(this.#isInteractive && {
        output: process.stdout,
        history: loadHistory(),
        historySize,
        completer: (line: string) => this.#complete(line),
      }),
    });
    this.#input.on("close", () => {
      this.#hasInputEnded = true;
    });
    // At a terminal, Ctrl-C arrives as a key. Anywhere else, it is a signal.
    this.#input.on("SIGINT", () => this.#interrupt());
    process.on("SIGINT", () => this.#interrupt());
  }

  async run(): Promise<void> {
    if (this.#isInteractive) {
      stdout.write(`Vibescript ${version()}. Type :help for help, :quit to leave.\n`);
    }
    this.#prompt();
    for await (const line of this.#input) {
      if (this.#isInteractive) remember(line);
      // Keys pressed while the entry runs must not draw a prompt.
      this.#input.setPrompt("");
      await this.#accept(line);
      if (this.#isDone) break;
      this.#prompt();
    }
    if (!this.#isDone && this.#isInteractive) stdout.write("\n");
    // An entry cut short by the end of the input shows its error, rather than vanishing.
    if (!this.#isDone && this.#entry) await this.#send({ evaluate: this.#entry });
    this.#input.close();
    process.stdin.destroy();
    await this.#session.close();
  }

  async #accept(line: string): Promise<void> {
    const word = line.trim();
    if (!this.#entry && word === "") return;
    // Any other `:name` is a symbol, and so is any within an entry.
    if (!this.#entry && Object.hasOwn(commands, word)) {
      return this.#obey(word as keyof typeof commands);
    }
    const source = `${this.#entry}${line}\n`;
    this.#entry = isIncomplete(source) ? source : "";
    if (!this.#entry) await this.#send({ evaluate: source });
  }

  async #obey(command: keyof typeof commands): Promise<void> {
    switch (command) {
      case ":help":
        return stdout.write(table([...Object.entries(commands), ...Object.entries(keys)]));
      case ":reset":
        await this.#session.close();
        this.#session = this.#openSession();
        return stdout.write("Everything is forgotten.\n");
      case ":quit":
        this.#isDone = true;
        return;
      default:
        return this.#send({ show: command });
    }
  }

  async #send(request: Request): Promise<void> {
    this.#isDone = (await this.#session.send(request)).isOutputClosed;
  }

  #prompt(): void {
    if (!this.#isInteractive || this.#hasInputEnded) return;
    this.#input.setPrompt(paint(stdout, "green", this.#entry ? "  ...> " : "vibes> "));
    this.#input.prompt(true);
  }

  #interrupt(): void {
    if (this.#session.isBusy) this.#session.interrupt();
    else if (this.#isInteractive) this.#discardEntry();
    else process.exit(130);
  }

  #discardEntry(): void {
    const isEmpty = !this.#entry && !this.#input.line;
    this.#entry = "";
    this.#input.write("", { ctrl: true, name: "e" });
    stdout.write(isEmpty ? "\n(:quit or Ctrl-D leaves)\n" : "^C\n");
    this.#input.write("", { ctrl: true, name: "u" });
    this.#prompt();
  }

  #complete(line: string): CompleterResult {
    // With nothing to complete, Tab indents.
    if (line.trim() === "") return [[`${line}  `], line];
    if (!this.#entry && /^:\w*$/.test(line)) {
      return [Object.keys(commands).filter((command) => command.startsWith(line)), line];
    }
    const source = this.#session.transcript + this.#entry + line;
    const { from, items } = complete(source, source.length);
    const typed = source.slice(from);
    const labels = items.map(({ label }) => label).filter((label) => label.startsWith(typed));
    return [[...new Set(labels)], typed];
  }
}
