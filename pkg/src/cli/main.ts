#!/usr/bin/env node
import { parseArguments } from "./arguments.js";
import { type Command, commands } from "./commands.js";
import { reportingFailure, Status, UsageError } from "./status.js";
import { stderr, stdout } from "./streams.js";

function commandNamed(name: string): Command {
  const command = commands.find((candidate) => candidate.name === name);
  if (command) return command;
  const advice = name.endsWith(".vibe")
    ? `to run it, use "vibes run ${name}"`
    : `the commands are ${commands.map((known) => known.name).join(", ")}`;
  throw new UsageError(`unknown command "${name}"; ${advice}`);
}

async function showHelp(command?: Command): Promise<Status> {
  const { commandHelp, overview } = await import("./help.js");
  stdout.write(command ? commandHelp(command) : overview());
  return Status.ok;
}

async function dispatch([name, ...rest]: string[]): Promise<Status> {
  if (name === undefined) {
    stderr.write((await import("./help.js")).overview());
    return Status.usage;
  }
  if (/^(-{0,2}help|-h)$/.test(name)) return showHelp(rest[0] ? commandNamed(rest[0]) : undefined);
  if (/^(-{0,2}version|-v)$/.test(name)) {
    stdout.write(`vibes ${(await import("./help.js")).version()}\n`);
    return Status.ok;
  }
  const command = commandNamed(name);
  const given = parseArguments(command, rest);
  return given.has("help") ? showHelp(command) : (await command.load()).main(given);
}

process.exitCode = await reportingFailure(() => dispatch(process.argv.slice(2)));
stdout.flush();
