// A Worker on which tenants save scripts and run them. README.md lists the routes.
import { Refusal, readObject, readText, reply, statusFor } from "./http.js";
import { plans } from "./plans.js";
import type { Context, Env } from "./platform.js";
import { sandboxFor } from "./sandboxes.js";
import { createTenant, requireAdmin, requireTenant, type Tenant } from "./tenants.js";

const MAX_INPUT_BYTES = 64 << 10;

/** A request about one script. Its key starts with the id that the token gave, so it is always the caller's own. */
interface ScriptRequest {
  request: Request;
  env: Env;
  context: Context;
  tenant: Tenant;
  name: string;
  key: string;
}

const compileOptions = (name: string) => ({ filename: `${name}.vibe`, inputs: { input: "hash" } });

async function savedSource({ env, name, key }: ScriptRequest): Promise<string> {
  const source = await env.KV.get(key);
  if (source === null) throw new Refusal(404, `there is no script "${name}"`);
  return source;
}

async function save({ request, env, tenant, name, key }: ScriptRequest): Promise<Response> {
  const source = await readText(request, plans[tenant.plan].maxSourceBytes);
  const diagnostics = sandboxFor(tenant, env.KV).check(source, compileOptions(name));
  const ok = diagnostics.every(({ severity }) => severity !== "error");
  if (ok) await env.KV.put(key, source);
  return reply(ok ? 200 : 422, { ok, diagnostics });
}

async function show(target: ScriptRequest): Promise<Response> {
  return reply(200, { ok: true, source: await savedSource(target) });
}

async function remove({ env, key }: ScriptRequest): Promise<Response> {
  await env.KV.delete(key);
  return reply(200, { ok: true });
}

async function run(target: ScriptRequest): Promise<Response> {
  const { request, env, context, tenant, name } = target;
  const input = await readObject(request, MAX_INPUT_BYTES);
  const compiled = sandboxFor(tenant, env.KV).compile(await savedSource(target), compileOptions(name));
  if (!compiled.ok) return reply(statusFor(compiled.error), compiled);

  const running = compiled.script.runAsync({ globals: { input } }).catch((error) => {
    // The sandbox refuses JSON that is nested too deeply, or has half a surrogate pair.
    throw error instanceof TypeError ? new Refusal(400, error.message) : error;
  });
  // If the client hung up, the platform would freeze the run midway, still holding its place and its memory.
  context.waitUntil(Promise.allSettled([running]));
  const outcome = await running;
  return reply(outcome.ok ? 200 : statusFor(outcome.error), outcome);
}

function forMethod<Handler>({ method }: Request, handlers: Record<string, Handler>): Handler {
  const handler = handlers[method];
  if (!handler) throw new Refusal(405, `${method} is not allowed here`, { allow: Object.keys(handlers).join(", ") });
  return handler;
}

async function signUp(request: Request, env: Env): Promise<Response> {
  await requireAdmin(request, env);
  const { plan } = await readObject(request, MAX_INPUT_BYTES);
  return reply(201, { ok: true, ...(await createTenant(plan, env)) });
}

async function route(request: Request, env: Env, context: Context): Promise<Response> {
  const { pathname } = new URL(request.url);
  if (pathname === "/tenants") return forMethod(request, { POST: signUp })(request, env);

  const [, name, runSuffix] = /^\/scripts\/([\w-]{1,64})(\/run)?$/.exec(pathname) ?? [];
  if (!name)
    throw new Refusal(404, "no such route: a script's name is up to 64 letters, digits, dashes or underscores");
  const handler = forMethod(request, runSuffix ? { POST: run } : { GET: show, PUT: save, DELETE: remove });
  const tenant = await requireTenant(request, env);
  return handler({ request, env, context, tenant, name, key: `script/${tenant.id}/${name}` });
}

export default {
  async fetch(request: Request, env: Env, context: Context): Promise<Response> {
    try {
      return await route(request, env, context);
    } catch (error) {
      if (error instanceof Refusal) {
        return reply(error.status, { ok: false, error: { kind: "request", message: error.message } }, error.headers);
      }
      console.error(error);
      return reply(500, { ok: false, error: { kind: "internal", message: "the host failed" } });
    }
  },
};
