// Every command and flag, declared once: parsing and help both read this table.

import type { Arguments, Flag, Grammar } from "./arguments.js";
import type { Status } from "./status.js";

export interface Command extends Grammar {
  summary: string;
  synopsis: string[];
  description: string;
  /** Commands load on demand, so that each starts without the weight of the others. */
  load(): Promise<{ main(given: Arguments): Status | Promise<Status> }>;
}

const modulePath: Flag = {
  name: "module-path",
  value: "DIR",
  help: "Another root for require; may be repeated",
};

const sandboxFlags: Flag[] = [
  { name: "profile", value: "NAME", help: "The quotas to run under (see below)" },
  { name: "step-quota", value: "N", help: "Steps allowed; -1 is unlimited" },
  { name: "memory-quota", value: "SIZE", help: "Bytes, or a size such as 16MiB; -1 is unlimited" },
  { name: "recursion-limit", value: "N", help: "Call depth allowed; -1 is the hard cap" },
  { name: "output-limit", value: "SIZE", help: "Output allowed; -1 is unlimited" },
  modulePath,
];

export const commands: Command[] = [
  {
    name: "run",
    summary: "Run a script",
    synopsis: ["[flags] FILE [ARG...]", "[flags] -e SOURCE [ARG...]", "[flags] - [ARG...]"],
    description: `Runs the script's top-level statements or, if it has none, its function "run".
A function gets the arguments as strings. A result other than nil is printed.
"-" reads the script from standard input.`,
    flags: [
      { name: "e", value: "SOURCE", help: "Run this text instead of a file" },
      { name: "function", value: "NAME", help: "Call this function" },
      { name: "check", help: "Check the script instead of running it" },
      { name: "watch", help: "Run again when the script or one of its modules changes" },
      { name: "stats", help: "Report steps, memory, depth and time on standard error" },
      { name: "json", help: "Print the whole outcome as JSON" },
      ...sandboxFlags,
    ],
    flagsComeFirst: true,
    load: () => import("./run.js"),
  },
  {
    name: "test",
    summary: "Run the test_* functions in *_test.vibe files",
    synopsis: ["[flags] [PATH...]"],
    description: `Runs every function named test_* in the *_test.vibe files under each PATH
(by default, the current folder). Each starts from fresh state with fresh quotas,
and passes unless it raises.`,
    flags: [{ name: "run", value: "REGEX", help: "Run only the tests whose names match" }, ...sandboxFlags],
    load: () => import("./test.js"),
  },
  {
    name: "repl",
    summary: "Try the language interactively",
    synopsis: ["[flags]"],
    description: `Evaluates what you type, keeping variables and definitions. Each entry gets
fresh steps. Type :help at the prompt for its commands and keys.`,
    flags: sandboxFlags,
    load: () => import("./repl.js"),
  },
  {
    name: "check",
    summary: "Find mistakes without running anything",
    synopsis: ["[flags] PATH..."],
    description: `Reports what is certain to fail, and warns of the language's silent traps.
A folder stands for the .vibe files under it, and "-" for standard input.
Warnings alone do not fail the check.`,
    flags: [{ name: "json", help: "Print the diagnostics as a JSON array" }, modulePath],
    load: () => import("./check.js"),
  },
  {
    name: "fmt",
    summary: "Indent and trim scripts",
    synopsis: ["[-w | -check] PATH..."],
    description: `Prints each script indented and trimmed, with its comments and meaning kept.
A folder stands for the .vibe files under it, and "-" for standard input.`,
    flags: [
      { name: "w", help: "Rewrite the files in place" },
      { name: "check", help: "List the files that would change, and fail if there are any" },
    ],
    load: () => import("./fmt.js"),
  },
];
