import { hostilePrograms } from "../../tests/support/cases.mjs";
import { probe } from "../fresh.mjs";
import { table, time } from "../measure.mjs";

const WORST_SHOWN = 6;
const mebibytes = (bytes) => `${(bytes / 2 ** 20).toFixed(1)} MiB`;

export default function ({ rounds }) {
  const programs = hostilePrograms().map((program) => ({ ...program, ...probe("hostile", program.source) }));
  const worstBy = (key) => programs.toSorted((a, b) => b[key] - a[key]).slice(0, WORST_SHOWN);

  // One timing may have met a noisy moment, so whatever ranks among the slowest is timed again.
  const retimed = new Set();
  const nextToRetime = () => worstBy("milliseconds").find((program) => !retimed.has(program));
  for (let program = nextToRetime(); program; program = nextToRetime()) {
    const again = Array.from({ length: Math.floor(rounds / 2) }, () => probe("hostile", program.source).milliseconds);
    program.milliseconds = Math.min(program.milliseconds, ...again);
    retimed.add(program);
  }

  const wrong = programs.filter(({ expect, ending }) => !expect.includes(ending));
  const [slowest, largest] = [worstBy("milliseconds"), worstBy("bytes")];
  const row = table(48, ["Slowest and largest", "Ending", "Steps", "Time", "Wasm memory"]);
  for (const { name, ending, steps, milliseconds, bytes } of new Set([...slowest, ...largest, ...wrong])) {
    row(name, ending, steps, time(milliseconds), mebibytes(bytes));
  }
  console.log(
    `\n${programs.length} programs, each the first script of a new process, under low. ` +
      `Slowest: ${time(slowest[0].milliseconds)} (target 250 ms). Largest: ${mebibytes(largest[0].bytes)} (target 64 MiB).`,
  );
  if (wrong.length > 0) throw new Error(`not an allowed ending: ${wrong.map(({ name }) => name).join(", ")}`);
}
