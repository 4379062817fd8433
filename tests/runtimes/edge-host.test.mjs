// examples/edge-host, bundled by Wrangler from its own configuration and run on workerd.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { root } from "../../scripts/lib/shell.mjs";
import { startWorkerd } from "../support/workerd.mjs";
import { bundleWorker, createProject, execute, packTarball } from "./consumer.mjs";

const ADMIN_TOKEN = "admin-secret";
const project = await createProject(join(root, "examples/edge-host"), await packTarball());
const bundle = await bundleWorker(project);
const worker = startWorkerd(...bundle, { kvNamespaces: ["KV"], bindings: { ADMIN_TOKEN } });
after(() => worker.dispose());

async function send(token, method, path, body, host = worker) {
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  const response = await host.dispatchFetch(`http://localhost${path}`, { method, headers, body });
  return { status: response.status, ...(await response.json()) };
}

async function newTenant(plan = "free") {
  const { token } = await send(ADMIN_TOKEN, "POST", "/tenants", JSON.stringify({ plan }));
  const tenant = {
    send: (...request) => send(token, ...request),
    save: (name, source) => tenant.send("PUT", `/scripts/${name}`, source),
    run: (name, input) => tenant.send("POST", `/scripts/${name}/run`, JSON.stringify(input)),
    async saveAndRun(source, input) {
      const saved = await tenant.save("trial", source);
      assert.equal(saved.status, 200, JSON.stringify(saved));
      return tenant.run("trial", input);
    },
  };
  return tenant;
}

test("it passes strict type checks against the published types", () => execute(project, "tsc", []));

test("a saved script runs with its input and an async capability", async () => {
  const tenant = await newTenant();
  await tenant.save(
    "greet",
    'visits = (store.get("visits") || 0) + 1\nstore.put("visits", visits)\n"#{input[:name]} #{visits}"',
  );
  assert.equal((await tenant.run("greet", { name: "Ada" })).value, "Ada 1");
  const { status, value, usage } = await tenant.run("greet", { name: "Ada" });
  assert.deepEqual([status, value, usage.hostCalls], [200, "Ada 2", 2]);

  await tenant.send("DELETE", "/scripts/greet");
  assert.equal((await tenant.run("greet")).status, 404);
});

test("a script with errors gets diagnostics, and the last good version stays", async () => {
  const tenant = await newTenant();
  await tenant.save("rule", "1");
  const { status, diagnostics } = await tenant.save("rule", 'x = 1\nstore.gte("key")');
  assert.deepEqual([status, diagnostics.map(({ line }) => line)], [422, [2]]);
  assert.equal((await tenant.send("GET", "/scripts/rule")).source, "1");
});

test("a byte order mark and CRLF change nothing, and big integers keep their digits", async () => {
  const { value } = await (await newTenant()).saveAndRun("\ufeffx = 2\r\nx ** 70\r\n");
  assert.equal(value, String(2n ** 70n));
});

test("each failure of a script has its status and its structured error", async () => {
  const tenant = await newTenant();
  for (const [source, ...expected] of [
    ["x = 1\nx / input[:zero]", 422, "runtime", undefined],
    ['store.put("k" * 200, 1)', 422, "runtime", undefined],
    ["loop { }", 402, "quota", "steps"],
    ['text = "ab"\nloop { text += text }', 402, "quota", "memory"],
    ["def down(n)\n  down(n + 1)\nend\ndown(0)", 402, "quota", "recursion"],
    ['loop { store.get("key") }', 402, "quota", "hostCalls"],
  ]) {
    const { status, error } = await tenant.saveAndRun(source, { zero: 0 });
    assert.deepEqual([status, error.kind, error.quota], expected, source);
  }
});

test("bad requests are refused", async () => {
  const tenant = await newTenant();
  await tenant.save("echo", "input");
  for (const [expected, ...request] of [
    [400, "POST", "/scripts/echo/run", "{"],
    [400, "POST", "/scripts/echo/run", "[1]"],
    [400, "POST", "/scripts/echo/run", `{"deep":${"[".repeat(30_000)}${"]".repeat(30_000)}}`],
    [400, "PUT", "/scripts/latin", new Uint8Array([0x22, 0xe9, 0x22])],
    [404, "GET", "/scripts/a.b"],
    [405, "GET", "/scripts/echo/run"],
    [413, "PUT", "/scripts/long", "#".repeat(20_000)],
  ]) {
    const { status, error } = await tenant.send(...request);
    assert.deepEqual([status, error.kind], [expected, "request"], `${request[0]} ${request[1]}`);
  }
});

test("the plan sets the limits", async () => {
  const source = "(1..200_000).map { |n| n % 3 }.sum";
  assert.equal((await (await newTenant("free")).saveAndRun(source)).error.quota, "steps");
  assert.equal((await (await newTenant("pro")).saveAndRun(source)).value, 200_001);
  assert.equal((await send(ADMIN_TOKEN, "POST", "/tenants", '{"plan":"constructor"}')).status, 400);
});

test("a token opens only its own scripts and data", async () => {
  const [owner, other] = [await newTenant(), await newTenant()];
  await owner.save("secret", 'store.put("key", "mine")');
  await owner.run("secret");

  assert.equal((await other.send("GET", "/scripts/secret")).status, 404);
  assert.equal((await other.run("secret")).status, 404);
  await other.send("DELETE", "/scripts/secret");
  assert.equal((await other.saveAndRun('store.get("key")')).value, null);
  assert.equal((await owner.saveAndRun('store.get("key")')).value, "mine");
  assert.equal((await owner.send("GET", "/scripts/secret")).status, 200);

  for (const token of [undefined, "guess", ADMIN_TOKEN])
    assert.equal((await send(token, "GET", "/scripts/secret")).status, 401);
  assert.equal((await owner.send("POST", "/tenants", '{"plan":"pro"}')).status, 401);
});

test("without the admin secret nobody can create a tenant", async (t) => {
  const unconfigured = startWorkerd(...bundle, { kvNamespaces: ["KV"] });
  t.after(() => unconfigured.dispose());
  assert.equal((await send("undefined", "POST", "/tenants", '{"plan":"pro"}', unconfigured)).status, 401);
});

test("one tenant loops and allocates without end while another's requests keep succeeding", async () => {
  const [noisy, quiet] = [await newTenant("pro"), await newTenant()];
  await noisy.save("spin", "loop { }");
  await noisy.save("hoard", 'kept = []\nloop { kept << "x" * 10_000 }');
  await quiet.save("price", '(store.get("rate") || 3) * input[:quantity]');

  let flooding = true;
  const endings = new Set();
  const flood = Array.from({ length: 12 }, async (_, index) => {
    while (flooding) {
      const { status, error } = await noisy.run(index % 2 ? "spin" : "hoard");
      endings.add(`${status} ${error.quota}`);
    }
  });
  try {
    for (let quantity = 1; quantity <= 10; quantity++) {
      const { status, value } = await quiet.run("price", { quantity });
      assert.deepEqual([status, value], [200, 3 * quantity]);
    }
  } finally {
    flooding = false;
    await Promise.all(flood);
  }
  assert.deepEqual([...endings].sort(), ["402 memory", "402 steps"]);
});
