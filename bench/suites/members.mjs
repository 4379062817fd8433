import { compile, ratio, succeeded, table, time } from "../measure.mjs";
import { probes } from "../members/probes.mjs";

const SIZES = [5_000, 50_000];
/** How many times longer the larger size may take. There is room for a logarithm. */
const MOST_GROWTH = { constant: 3, linear: 30, quadratic: 150 };
const MOST_NANOSECONDS_A_STEP = 100;
/** A jump in time may be the data outgrowing a cache. These are both too large for one, so they settle it. */
const LARGER_SIZES = [50_000, 500_000];
const SAMPLE_MILLISECONDS = 2;
const WORST_SHOWN = 12;

/** Gives the function that times a probe's call at a size, and counts its steps. */
function sampler({ source }) {
  const marks = [];
  const mark = () => {
    const { user, system } = process.cpuUsage();
    marks.push({ clock: performance.now(), processor: (user + system) / 1000 });
  };
  const script = compile(source, { capabilities: { mark }, maxOutputBytes: 1 << 28 });
  return (n, passes) => {
    const { steps } = succeeded(script.call("run", [n, passes])).usage;
    const [start, end] = marks.splice(0);
    // The clock also counts other processes' turns, and the processor time this one's other threads.
    return { steps, milliseconds: Math.min(end.clock - start.clock, end.processor - start.processor) };
  };
}

/** The least time of one call at one size, and its steps. */
function measure(sample, n, rounds) {
  const idle = sample(n, 0);

  let passes = 1;
  let best = sample(n, passes);
  while (best.milliseconds < SAMPLE_MILLISECONDS / 2) {
    passes = Math.ceil((passes * SAMPLE_MILLISECONDS) / Math.max(best.milliseconds, 0.02));
    best = sample(n, passes);
  }
  const again = Array.from({ length: rounds }, () => sample(n, passes).milliseconds);
  return { milliseconds: Math.min(...again) / passes, steps: (best.steps - idle.steps) / passes };
}

function judge(probe, rounds, earlier) {
  const sample = sampler(probe);
  const [small, large] = SIZES.map((n) => measure(sample, n, rounds)).map((now, size) =>
    earlier && earlier.timings[size].milliseconds < now.milliseconds ? earlier.timings[size] : now,
  );
  let grew = large.milliseconds / small.milliseconds;
  if (earlier && grew > MOST_GROWTH[probe.growth] && probe.growth === "linear") {
    const [larger, largest] = LARGER_SIZES.map((n) => measure(sample, n, 2).milliseconds);
    grew = largest / larger;
  }
  const perStep = (large.milliseconds * 1e6) / large.steps;
  const faults = [grew > MOST_GROWTH[probe.growth] && "growth", perStep > MOST_NANOSECONDS_A_STEP && "price"];
  return { ...probe, timings: [small, large], grew, perStep, fault: faults.filter(Boolean).join(", ") };
}

export default function ({ rounds, only }) {
  const chosen = probes().filter(({ section, label }) => !only || new RegExp(only).test(`${section} ${label}`));
  const timed = (probe, earlier) => {
    try {
      return judge(probe, rounds, earlier);
    } catch (error) {
      return { ...probe, timings: [], fault: error.message };
    }
  };
  // A first timing may have met a noisy moment, or code that the engine had yet to optimize.
  let results = chosen.map((probe) => timed(probe));
  for (let retry = 0; retry < 3; retry++) {
    results = results.map((result) => (result.fault && result.grew ? timed(result, result) : result));
  }

  const worstBy = (score) => results.toSorted((a, b) => (score(b) || 0) - (score(a) || 0)).slice(0, WORST_SHOWN);
  const dearest = worstBy(({ perStep }) => perStep);
  const steepest = worstBy(({ grew, growth }) => grew / MOST_GROWTH[growth]);
  const faulty = results.filter(({ fault }) => fault);
  const row = table(60, ["Call", "Needs", ...SIZES.map((n) => `n = ${n}`), "Growth", "Steps", "ns a step", "Fault"]);
  for (const result of only ? results : new Set([...dearest, ...steepest, ...faulty])) {
    const { label, growth, timings, grew, perStep, fault } = result;
    const [small, large] = timings;
    const times = [time(small?.milliseconds), time(large?.milliseconds)];
    row(
      label.replaceAll("|", "\\|"),
      growth,
      ...times,
      ratio(grew),
      large?.steps.toFixed(0),
      perStep?.toFixed(1),
      fault,
    );
  }

  const members = new Set(results.map(({ section, name }) => `${section} ${name}`));
  const prices = results.flatMap(({ perStep }) => perStep ?? []).sort((a, b) => a - b);
  console.log(
    `\n${members.size} members in ${results.length} calls. A step takes ${prices[prices.length >> 1]?.toFixed(0)} ns ` +
      `in the median call and ${prices.at(-1)?.toFixed(0)} ns in the dearest (target ${MOST_NANOSECONDS_A_STEP} ns).`,
  );
  if (faulty.length > 0) throw new Error(`${faulty.length} calls fail, grow too fast or are charged too little`);
}
