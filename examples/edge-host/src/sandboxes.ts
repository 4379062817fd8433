// One sandbox for each tenant, so that a busy tenant fills only its own queue and its own cache.
import { CapabilityError, capability, Sandbox } from "vibescript-sandbox";
import { toJson } from "./http.js";
import { plans } from "./plans.js";
import type { KV } from "./platform.js";
import type { Tenant } from "./tenants.js";

const MAX_KEY_LENGTH = 100;
const MAX_VALUE_LENGTH = 16 << 10;

/** `store.get` and `store.put`, over a part of KV that is the tenant's alone. */
function storeFor({ id }: Tenant, kv: KV) {
  function pathOf(key: string): string {
    if (key.length > MAX_KEY_LENGTH) throw new CapabilityError(`a key may have at most ${MAX_KEY_LENGTH} characters`);
    return `data/${id}/${key}`;
  }
  async function get(key: string) {
    return JSON.parse((await kv.get(pathOf(key))) ?? "null");
  }
  async function put(key: string, value: unknown) {
    const text = toJson(value);
    if (text.length > MAX_VALUE_LENGTH)
      throw new CapabilityError(`a value may have at most ${MAX_VALUE_LENGTH} characters of JSON`);
    await kv.put(pathOf(key), text);
  }
  return {
    get: capability(get, { signature: "(key: string) -> any", description: "The value saved under a key, or nil." }),
    put: capability(put, { signature: "(key: string, value: any) -> nil", description: "Saves a value as JSON." }),
  };
}

const sandboxes = new Map<string, Sandbox>();

export function sandboxFor(tenant: Tenant, kv: KV): Sandbox {
  const key = `${tenant.id}/${tenant.plan}`;
  const sandbox =
    sandboxes.get(key) ?? Sandbox.strict({ ...plans[tenant.plan], capabilities: { store: storeFor(tenant, kv) } });
  sandboxes.set(key, sandbox);
  return sandbox;
}
