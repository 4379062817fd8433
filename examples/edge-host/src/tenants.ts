// Who is calling. KV holds only a digest of each token, so reading KV opens nothing.
import { Refusal } from "./http.js";
import { isPlan, type Plan, plans } from "./plans.js";
import type { Env } from "./platform.js";

export interface Tenant {
  id: string;
  plan: Plan;
}

const unauthorized = () => new Refusal(401, "a valid bearer token is needed", { "www-authenticate": "Bearer" });

async function digest(token: string): Promise<string> {
  const bytes = new Uint8Array(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(token)));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function bearerDigest(request: Request): Promise<string> {
  const token = /^Bearer (\S+)$/i.exec(request.headers.get("authorization") ?? "")?.[1];
  if (!token) throw unauthorized();
  return digest(token);
}

/** Digests are compared, so the time that takes says nothing about the secret. */
export async function requireAdmin(request: Request, { ADMIN_TOKEN }: Env): Promise<void> {
  if (!ADMIN_TOKEN || (await bearerDigest(request)) !== (await digest(ADMIN_TOKEN))) throw unauthorized();
}

export async function requireTenant(request: Request, { KV }: Env): Promise<Tenant> {
  const record = await KV.get(`token/${await bearerDigest(request)}`);
  if (record === null) throw unauthorized();
  return JSON.parse(record);
}

export async function createTenant(plan: unknown, { KV }: Env): Promise<Tenant & { token: string }> {
  if (!isPlan(plan)) throw new Refusal(400, `"plan" must be one of ${Object.keys(plans).join(", ")}`);
  const tenant = { id: crypto.randomUUID(), plan };
  const token = crypto.randomUUID();
  await KV.put(`token/${await digest(token)}`, JSON.stringify(tenant));
  return { ...tenant, token };
}
