// Cloudflare's runtime, through Miniflare.
import { join } from "node:path";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";

/** Starts a Worker from files in `folder`, of which the first is the main one. `{ path, contents }` stands for a file. */
export function startWorkerd(folder, files, options = {}) {
  const modules = files.map((file) => {
    const { path, contents } = typeof file === "string" ? { path: file } : file;
    return { type: path.endsWith(".wasm") ? "CompiledWasm" : "ESModule", path: join(folder, path), contents };
  });
  const defaults = { compatibilityDate: "2026-04-01", host: "127.0.0.1", cf: false, telemetry: { enabled: false } };
  return new Miniflare(convertV4MiniflareOptions({ ...defaults, modulesRoot: folder, modules, ...options }));
}
