import { createRequire } from "node:module";
import { profileNames, profiles } from "vibescript-sandbox";
import { type Command, commands } from "./commands.js";
import { defaultProfile } from "./limits.js";
import { formatBytes, formatCount, table } from "./text.js";

export function version(): string {
  const require = createRequire(import.meta.url);
  return (require("vibescript-sandbox/package.json") as { version: string }).version;
}

export function overview(): string {
  return `Runs, tests, checks and formats Vibescript.

Usage: vibes COMMAND [flags]

Commands:
${table(commands.map(({ name, summary }) => [name, summary]))}
${ladder()}
"vibes COMMAND --help" describes one command; "vibes --version" prints the version.
Exit status is 0, 1 when a script fails, and 2 for wrong usage.
`;
}

export function commandHelp({ name, synopsis, description, flags }: Command): string {
  const usage = synopsis.map((line) => `vibes ${name} ${line}`).join("\n       ");
  const rows = flags.map((flag) => [`-${flag.name} ${flag.value ?? ""}`, flag.help]);
  const takesProfile = flags.some((flag) => flag.name === "profile");
  return `Usage: ${usage}

${description}

Flags (one dash or two, with a space or "="):
${table(rows)}${takesProfile ? `\n${ladder()}` : ""}`;
}

function ladder(): string {
  const rows = profileNames().map((name) => [
    name === defaultProfile ? `${name} (default)` : name,
    formatCount(profiles[name].stepQuota),
    formatBytes(profiles[name].memoryQuotaBytes),
    formatCount(profiles[name].recursionLimit),
  ]);
  return `Profiles:\n${table([["", "steps", "memory", "depth"], ...rows])}`;
}
