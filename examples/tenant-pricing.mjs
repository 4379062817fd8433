// Each tenant writes its own pricing rule. It is checked when it is saved, and run under the tenant's plan.
//
//   node examples/tenant-pricing.mjs
import { Money, Sandbox } from "vibescript-sandbox";

const plans = {
  free: new Sandbox({ stepQuota: 10_000, memoryQuotaBytes: 1 << 20 }),
  pro: new Sandbox("medium"),
};
const sampleCart = { tier: "gold", items: [{ price: Money.parse("10.00 USD"), quantity: 1 }] };
const rules = new Map();

/** Returns what is wrong with the rule, having saved it if nothing is. */
function save(tenant, plan, source) {
  const options = { filename: `${tenant}.vibe` };
  const problems = plans[plan].check(source, options).filter(({ severity }) => severity === "error");
  if (problems.length > 0) return problems;
  const { ok, script, error } = plans[plan].compile(source, options);
  const dryRun = ok ? script.call("price", [sampleCart], { returns: "money" }) : { ok, error };
  if (!dryRun.ok) return [dryRun.error];
  rules.set(tenant, script);
  return [];
}

function quote(tenant, cart, now) {
  const outcome = rules.get(tenant).call("price", [cart], { returns: "money", now });
  if (outcome.ok) return `${outcome.value} in ${outcome.usage.steps} steps`;
  return `list price, because of line ${outcome.error.line}: ${outcome.error.message}`;
}

const drafts = {
  acme: `def price(cart)
  total = cart[:items].sum(money("0.00 USD")) { |item| item[:price] * item[:quantity] }
  total = total * 90 / 100 if cart[:tier] == "gold"
  Time.now.sunday? ? total - money("1.00 USD") : total
end`,
  typo: `def price(cart)
  mony("5.00 USD")
end`,
  slow: `def price(cart)
  (cart[:items].first[:quantity] ** 5).times { }
  money("1.00 USD")
end`,
};
const cart = { tier: "gold", items: [{ price: Money.parse("4.50 USD"), quantity: 12 }] };

for (const [tenant, source] of Object.entries(drafts)) {
  const [problem] = save(tenant, "free", source);
  if (problem) console.log(`${tenant}: not saved, because of line ${problem.line}: ${problem.message}`);
  else console.log(`${tenant}: ${quote(tenant, cart, new Date("2030-01-06T12:00:00Z"))}`);
}
