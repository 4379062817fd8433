// A computed column over 10,000 rows, worked out again on each keystroke.
//
//   node examples/formula-column.mjs
import { Sandbox } from "vibescript-sandbox";

const sandbox = new Sandbox();
// JavaScript cannot tell 7 from 7.0, and 7 / 2 is 3, so the columns' types are declared.
const inputs = { price: "float", qty: "int?" };
const rows = Array.from({ length: 10_000 }, (_, n) => ({ price: (n % 50) + 1, qty: n % 1000 === 999 ? null : 3 }));

let typing = new AbortController();

async function onEdit(formula) {
  typing.abort();
  typing = new AbortController();

  const problem = sandbox.check(formula, { inputs }).find(({ severity }) => severity === "error");
  if (problem) return `columns ${problem.column} to ${problem.endColumn}: ${problem.message}`;

  const { script } = sandbox.compile(formula, { inputs, returns: "number" });
  const batch = await script.runEachAsync(rows, { rowStepQuota: 1000, signal: typing.signal });
  if (!batch.ok) return `${batch.error.kind} after ${batch.rows.length} rows`;
  const failures = batch.rows.filter(({ ok }) => !ok);
  return `${batch.rows[0].value} in the first row, and ${failures.length} rows failed`;
}

for (const formula of ["price *", "pirce * qty", "price * qty / 2", "price * (qty || 0) / 2"]) {
  console.log(`${formula}  →  ${await onEdit(formula)}`);
}

// A keystroke cancels the batch before it.
const [overtaken] = await Promise.all([onEdit("(1..20).map { |n| price * n }.sum"), onEdit("price")]);
console.log(`overtaken  →  ${overtaken}`);
