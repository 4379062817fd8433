// Edge platforms forbid compiling bytes, so their tooling compiles the module when it deploys.
import compiled from "#wasm/module";

/** A Worker is killed at 128 MB, which its JavaScript heap shares. */
export const defaults = { maxTotalMemoryBytes: 80 << 20 };

export function loadModule(): WebAssembly.Module {
  return compiled;
}
