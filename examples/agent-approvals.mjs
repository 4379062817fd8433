// A model writes a script that calls tools. A dangerous call pauses the run until a person has decided.
//
//   node examples/agent-approvals.mjs
import { CapabilityError, capability, Sandbox } from "vibescript-sandbox";

const accounts = new Map([
  [1, { id: 1, name: "Ada", idle_days: 3 }],
  [2, { id: 2, name: "Old test account", idle_days: 900 }],
  [3, { id: 3, name: "Grace", idle_days: 400 }],
]);

/** Each request makes its own sandbox: nothing but the state connects a pause with its resumption. */
const makeSandbox = () =>
  new Sandbox({
    timeoutMs: 5000,
    maxCost: 20,
    capabilities: {
      accounts: {
        each: capability(
          async function* () {
            yield* accounts.values();
          },
          { signature: "() -> array<{ id: int, name: string, idle_days: int }>", description: "Yields each account." },
        ),
        remove: capability(
          async (id) => {
            if (!accounts.delete(id)) throw new CapabilityError(`there is no account ${id}`);
          },
          { signature: "(id: int)", description: "Deletes an account for good.", permission: "ask", cost: 5 },
        ),
      },
    },
    approve: () => "defer",
    onCall: ({ display, status }) => console.log(`  audit: ${display} ${status}`),
    onOutput: (text) => console.log(`  script: ${text.trimEnd()}`),
  });

console.log(`The prompt tells the model:\n\n${makeSandbox().describe()}\n`);

const written = `accounts.each do |account|
  next if account[:idle_days] < 365
  accounts.remove(account[:id])
  puts "removed #{account[:name]}"
end`;

// Mistakes go back to the model before anything has happened.
const [mistake] = makeSandbox().check(written.replace("remove(", "remov("));
console.log(`A first draft is sent back: ${mistake.message}\n`);

let outcome = await makeSandbox().runAsync(written);
while (outcome.paused) {
  // A real host stores `state` where only it can read it, and deletes it as it claims it.
  const { state, call } = outcome.paused;
  const approved = call.args[0] === 2;
  console.log(`Hours later, ${call.display} is ${approved ? "approved" : "refused"}.`);
  outcome = await makeSandbox().resume(state, approved);
}
console.log(`The run ends as ${outcome.ok ? "ok" : outcome.error.kind}, leaving accounts ${[...accounts.keys()]}.`);
