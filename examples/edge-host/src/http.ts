// Reading requests and writing responses.
import { CapabilityError, type ScriptError } from "vibescript-sandbox";

/** A request that is refused before any script runs. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly headers: Record<string, string> = {},
  ) {
    super(message);
  }
}

/** Integers too large for a JavaScript number become strings, so that no digit is lost. */
export function toJson(value: unknown): string {
  return JSON.stringify(value, (_key, item) => (typeof item === "bigint" ? String(item) : item));
}

export function reply(status: number, body: unknown, headers: Record<string, string> = {}): Response {
  return new Response(toJson(body), { status, headers: { "content-type": "application/json", ...headers } });
}

/** The body as text. Reading stops at the limit, whatever Content-Length claims. */
export async function readText(request: Request, maxBytes: number): Promise<string> {
  const chunks = [];
  let size = 0;
  for await (const chunk of request.body ?? []) {
    size += chunk.byteLength;
    if (size > maxBytes) throw new Refusal(413, `the body is larger than ${maxBytes} bytes`);
    chunks.push(chunk);
  }
  const bytes = await new Blob(chunks).arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Refusal(400, "the body is not UTF-8");
  }
}

/** The body as a JSON object. An empty body is an empty object. */
export async function readObject(request: Request, maxBytes: number): Promise<Record<string, unknown>> {
  const text = await readText(request, maxBytes);
  let body: unknown;
  try {
    body = JSON.parse(text || "{}");
  } catch (error) {
    throw new Refusal(400, `the body is not JSON: ${(error as Error).message}`);
  }
  if (typeof body !== "object" || body === null || Array.isArray(body)) {
    throw new Refusal(400, "the body must be a JSON object");
  }
  return body as Record<string, unknown>;
}

export function statusFor({ kind, quota, cause }: ScriptError): number {
  if (kind === "quota") return quota === "queue" ? 429 : quota === "time" ? 504 : 402;
  // A capability's own failure has a cause that the script was not shown.
  if (cause !== undefined && !(cause instanceof CapabilityError)) return 502;
  return kind === "compile" || kind === "runtime" ? 422 : 500;
}
