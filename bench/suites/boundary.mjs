import { Sandbox } from "vibescript-sandbox";
import { comparison, compile, race, succeeded } from "../measure.mjs";
import { quotas, read } from "../workloads.mjs";

const order = JSON.parse(read("order.json"));
const rule = { vibe: read("rule.vibe"), js: read("rule.js"), lua: read("rule.lua") };
const quote = new Function(`${rule.js}\nreturn price;`)()(order);
const tenThousand = (make) => Array.from({ length: 10_000 }, (_, index) => make(index));

let serial = 0;
/** The source with a comment that no cache has seen. */
const uncached = (source, comment) => `${source}${comment} ${serial++}\n`;

/** Contenders that call the function `name` of each language's source with one argument. */
function calling(name, argument, { vibe, js, lua }, peers) {
  const script = compile(vibe);
  return {
    ours: () => succeeded(script.call(name, [argument])).value,
    quickjs: peers?.quickjs(js).get(name).bind(null, argument),
    lua: peers?.lua(lua).get(name).bind(null, argument),
  };
}

function callPrice(peers) {
  return { contenders: calling("price", order, rule, peers), expected: quote, repeat: 2000 };
}

/** The peers only make a context and compile; we also make the call. */
function freshSandbox(peers) {
  const opening = (engine, source) => () => {
    engine(source).dispose();
    return quote;
  };
  const contenders = {
    ours() {
      const { script } = succeeded(new Sandbox(quotas).compile(uncached(rule.vibe, "#")));
      return succeeded(script.call("price", [order])).value;
    },
    quickjs: peers && opening(peers.quickjs, rule.js),
    lua: peers && opening(peers.lua, rule.lua),
  };
  return { contenders, expected: quote, repeat: 300 };
}

function records(peers) {
  const rows = tenThousand((id) => ({ id, name: `user-${id}`, score: id + 0.5, active: id % 3 === 0, tier: "gold" }));
  const sources = {
    vibe: "def echo(rows)\n  rows\nend",
    js: "function echo(rows) { return rows; }",
    lua: "function echo(rows) return rows end",
  };
  return { contenders: calling("echo", rows, sources, peers), expected: rows };
}

function hostCall(peers) {
  const calls = 10_000;
  const add = (a, b) => a + b;
  const vibe = "def run(n)\n  total = 0\n  n.times { total = add(total, 1) }\n  total\nend";
  const js = "function run(n) { let total = 0; for (let i = 0; i < n; i++) total = add(total, 1); return total; }";
  const lua = "function run(n) local total = 0 for _ = 1, n do total = add(total, 1) end return total end";
  const script = compile(vibe, { capabilities: { add }, maxHostCalls: calls });
  const adding = (context) => {
    context.provide("add", add);
    return context.get("run").bind(null, calls);
  };
  const contenders = {
    ours: () => succeeded(script.call("run", [calls])).value,
    quickjs: peers && adding(peers.quickjs(js)),
    lua: peers && adding(peers.lua(lua)),
  };
  return { contenders, expected: calls, parts: calls };
}

function formula(peers) {
  const rows = tenThousand((id) => ({ price: (id % 500) + 0.5, qty: (id % 9) + 1, discount: ((id % 3) + 1) / 8 }));
  const script = compile("price * qty * (1 - discount)");
  const js = "function each(rows) { return rows.map((row) => row.price * row.qty * (1 - row.discount)); }";
  const lua = `function each(rows)
    local values = {}
    for i, row in ipairs(rows) do values[i] = row.price * row.qty * (1 - row.discount) end
    return values
  end`;
  const contenders = {
    ...calling("each", rows, { vibe: "", js, lua }, peers),
    ours: () => succeeded(script.runEach(rows)).rows.map(({ value }) => value),
  };
  return { contenders, expected: rows.map(({ price, qty, discount }) => price * qty * (1 - discount)) };
}

/** Five hundred functions of ten lines, the same in each language. */
function longSource(peers) {
  const repeated = (define) => Array.from({ length: 500 }, (_, index) => define(index)).join("");
  const vibe = repeated(
    (i) => `def rule_${i}(order, limit)
  total = order[:cents] * ${i + 2} + order[:fee]
  if total > limit && order[:tier] == "tier-${i}"
    total = total - limit / 4
  end
  while total > ${i + 100}
    total -= order[:step]
  end
  { total: total, label: "rule ${i}" }
end
`,
  );
  const js = repeated(
    (i) => `function rule_${i}(order, limit) {
  let total = order.cents * ${i + 2} + order.fee;
  if (total > limit && order.tier === "tier-${i}") {
    total = total - limit / 4;
  }
  while (total > ${i + 100}) {
    total -= order.step;
  }
  return { total: total, label: "rule ${i}" };
}
`,
  );
  const lua = repeated(
    (i) => `function rule_${i}(order, limit)
  local total = order.cents * ${i + 2} + order.fee
  if total > limit and order.tier == "tier-${i}" then
    total = total - limit // 4
  end
  while total > ${i + 100} do
    total = total - order.step
  end
  return { total = total, label = "rule ${i}" }
end
`,
  );
  // A peer throws if its source does not compile.
  const compiling = (context, source, comment) => () => {
    context.compile(uncached(source, comment));
    return true;
  };
  const sandbox = new Sandbox(quotas);
  const contenders = {
    ours: () => sandbox.compile(uncached(vibe, "#")).ok,
    quickjs: peers && compiling(peers.quickjs(""), js, "//"),
    lua: peers && compiling(peers.lua(""), lua, "--"),
  };
  return { contenders, expected: true, repeat: 5 };
}

/** Each job, with how many times faster than QuickJS it should be. */
const jobs = [
  ['script.call("price", [order])', 4, callPrice],
  ["New Sandbox, compile, one call", 4, freshSandbox],
  ["10,000 records in and out", 6, records],
  ["One script-to-host call", 3, hostCall],
  ["runEach over 10,000 rows", 4, formula],
  ["Compiling 5,000 lines", 1, longSource],
];

export default async function ({ peers, rounds }) {
  const row = comparison(30, "Work", "Target");
  for (const [name, target, prepare] of jobs) {
    const { contenders, parts = 1, ...options } = prepare(peers);
    // These are brief, so the JavaScript on both sides takes more rounds to warm up.
    const times = await race(contenders, { ...options, rounds: rounds * 3 });
    row(name, Object.fromEntries(Object.entries(times).map(([who, total]) => [who, total / parts])), `${target}× QJS`);
  }
}
