// Browsers, bundlers and Deno get the module inside the bundle: the one way that needs no `await`, no bundler
// configuration and no permission.
import bytes from "#wasm/bytes";

export const defaults = {};

export function loadModule(): WebAssembly.Module {
  return new WebAssembly.Module(bytes);
}
