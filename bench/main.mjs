// Times the built package beside QuickJS and wasmoon. Ratios within one run mean something; times across runs do not.
import { parseArgs } from "node:util";
import { workloads } from "./workloads.mjs";

const suites = {
  workloads: "whole programs, warm",
  boundary: "calls, data and compiling",
  startup: "new processes, and the download",
  interfaces: "the workloads through callAsync, vibes run, Chromium and workerd",
  members: "growth and time per step of every builtin",
  hostile: "time and memory of the hostile programs",
};

const usage = `Usage: npm run bench -- [SUITE…] [WORKLOAD…] [FLAGS]

With no name, runs every suite. Workload names alone run the first suite on those workloads.

Suites:
${Object.entries(suites)
  .map(([name, about]) => `  ${name.padEnd(12)}${about}`)
  .join("\n")}

Workloads: ${workloads.map(({ name }) => name).join(", ")}

Flags:
  --no-peers  time this package alone
  --held-out  add the workloads that are kept out of profiles, to show that tuning is general
  --only TEXT in members, time and list each call that this regex matches
  --rounds N  how many timings to take the best of (default 5)`;

function refuse(problem) {
  console.error(`${problem}\n\n${usage}`);
  process.exit(2);
}

function readArguments() {
  const flag = { type: "boolean" };
  const options = {
    "no-peers": flag,
    "held-out": flag,
    help: flag,
    only: { type: "string" },
    rounds: { type: "string", default: "5" },
  };
  try {
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    refuse(error.message);
  }
}

const { values: flags, positionals: names } = readArguments();
if (flags.help) {
  console.log(usage);
  process.exit();
}

const available = workloads.filter(({ heldOut }) => !heldOut || flags["held-out"]);
const namedSuites = names.filter((name) => Object.hasOwn(suites, name));
const namedWorkloads = available.filter(({ name }) => names.includes(name));
const unknown = names.find((name) => !namedSuites.includes(name) && !available.some((each) => each.name === name));
if (unknown) refuse(`"${unknown}" is not a suite or a workload, or needs --held-out`);

const settings = {
  workloads: namedWorkloads.length > 0 ? namedWorkloads : available,
  peers: flags["no-peers"] ? undefined : await import("./peers.mjs"),
  rounds: Number(flags.rounds),
  only: flags.only,
};
if (!(settings.rounds >= 1)) refuse("--rounds needs a positive number");

const defaultSuites = names.length > 0 ? ["workloads"] : Object.keys(suites);
for (const name of namedSuites.length > 0 ? namedSuites : defaultSuites) {
  console.log(`\n## ${name}: ${suites[name]}\n`);
  const { default: run } = await import(`./suites/${name}.mjs`);
  await run(settings);
}
