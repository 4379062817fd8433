import { parseArgs } from "node:util";
import { UsageError } from "./status.js";

export interface Flag {
  name: string;
  /** What help calls the flag's value. A switch has none. */
  value?: string;
  help: string;
}

export interface Grammar {
  name: string;
  flags: Flag[];
  /** Whether everything from the first operand on is left alone, for the script. */
  flagsComeFirst?: boolean;
}

/** A parsed command line. */
export class Arguments {
  readonly operands: string[] = [];
  readonly #flags = new Map<string, string[]>();

  add(flag: string, value = ""): void {
    this.#flags.set(flag, [...this.all(flag), value]);
  }

  has(flag: string): boolean {
    return this.#flags.has(flag);
  }

  all(flag: string): string[] {
    return this.#flags.get(flag) ?? [];
  }

  /** The last value wins. */
  get(flag: string): string | undefined {
    return this.all(flag).at(-1);
  }

  refuseTogether(one: string, other: string): void {
    if (this.has(one) && this.has(other)) {
      throw new UsageError(`-${one} and -${other} cannot be used together`);
    }
  }
}

export function parseArguments(grammar: Grammar, args: string[]): Arguments {
  const { tokens } = parseArgs({
    // A flag takes one dash or two, and `parseArgs` would read `-stats` as five letters.
    args: args.map((arg) => arg.replace(/^-(?=[^-])/, "--")),
    options: Object.fromEntries(grammar.flags.map(({ name, value }) => [name, { type: value ? "string" : "boolean" }])),
    strict: false,
    tokens: true,
  });

  const given = new Arguments();
  for (const token of tokens) {
    if (token.kind === "positional") {
      const end = grammar.flagsComeFirst ? args.length : token.index + 1;
      given.operands.push(...args.slice(token.index, end));
      if (grammar.flagsComeFirst) break;
    } else if (token.kind === "option") {
      const { name, inlineValue } = token;
      const flag = flagNamed(grammar, name);
      const value = inlineValue ? token.value : flag.value && args[token.index + 1];
      if (flag.value && value === undefined) {
        throw new UsageError(`-${name} needs a value: -${name} ${flag.value}`);
      }
      if (!flag.value && inlineValue) throw new UsageError(`-${name} takes no value`);
      given.add(flag.name, value);
    }
  }
  return given;
}

function flagNamed(grammar: Grammar, name: string): Flag {
  if (name === "help" || name === "h") return { name: "help", help: "" };
  const flag = grammar.flags.find((candidate) => candidate.name === name);
  if (flag) return flag;
  const known = grammar.flags.map((candidate) => `-${candidate.name}`).join(", ");
  throw new UsageError(`unknown flag -${name}; "vibes ${grammar.name}" takes ${known}`);
}
