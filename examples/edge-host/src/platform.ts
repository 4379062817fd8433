// The little of Cloudflare's API that this Worker uses.

export interface KV {
  get(key: string): Promise<string | null>;
  put(key: string, value: string): Promise<void>;
  delete(key: string): Promise<void>;
}

export interface Env {
  KV: KV;
  /** A secret. Whoever holds it can create tenants. */
  ADMIN_TOKEN?: string;
}

export interface Context {
  waitUntil(work: Promise<unknown>): void;
}
