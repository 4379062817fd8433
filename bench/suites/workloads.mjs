import { comparison, compile, geometricMean, race, ratio, succeeded } from "../measure.mjs";

export default async function ({ workloads, peers, rounds }) {
  const row = comparison(16, "Workload", "Steps", "");
  const results = [];
  for (const { name, n, expected, heldOut, vibe, js, lua } of workloads) {
    const script = compile(vibe);
    const contexts = { quickjs: peers?.quickjs(js), lua: lua && peers?.lua(lua) };
    let steps;
    const contenders = {
      ours() {
        const { value, usage } = succeeded(script.call("run", [n]));
        steps = usage.steps;
        return value;
      },
    };
    for (const [peer, context] of Object.entries(contexts)) contenders[peer] = context?.get("run").bind(null, n);
    const times = await race(contenders, { expected, rounds });
    for (const context of Object.values(contexts)) context?.dispose();
    const slower = times.ours > Math.min(times.quickjs, times.lua ?? Infinity);
    row(name, times, `${(steps / 1e6).toFixed(1)} M`, slower ? "SLOWER" : heldOut ? "held out" : "");
    results.push({ ...times, heldOut });
  }

  row("geometric mean", { ours: geometricMean(results.map(({ ours }) => ours)) });
  if (!peers) return;
  console.log();
  for (const heldOut of new Set(results.map((result) => result.heldOut))) {
    const group = results.filter((result) => result.heldOut === heldOut);
    const speedUp = (peer) => ratio(geometricMean(group.map((times) => times[peer] / times.ours)));
    const label = heldOut ? "Held-out geometric mean" : "Geometric mean";
    console.log(`${label}: ${speedUp("lua")} wasmoon (target 2×), ${speedUp("quickjs")} QuickJS.`);
  }
}
