// The entry of `vibescript-sandbox/lazy`: the same API, with the WebAssembly module fetched by `init`.
import { provideModule } from "../engine.js";

export * from "../index.js";

let compiled: WebAssembly.Module | undefined;
let loading: Promise<void> | undefined;

provideModule(() => {
  if (!compiled) throw new TypeError('vibescript-sandbox/lazy is not loaded yet: "await init()" first');
  return compiled;
});

/**
 * Fetches and compiles the interpreter. Await it before making a `Sandbox`. Further calls share the first one's
 * download, unless it failed.
 *
 * @param url Where `core.wasm` is served, as `application/wasm`. By default it lies beside this file.
 */
export function init(url: string | URL = new URL("./core.wasm", import.meta.url)): Promise<void> {
  loading ??= WebAssembly.compileStreaming(fetch(url)).then(
    (module) => {
      compiled = module;
    },
    (cause) => {
      loading = undefined;
      throw new Error(`cannot load ${url}: ${cause.message}`, { cause });
    },
  );
  return loading;
}
