// Node and Bun read the module from beside the bundle.
import path from "#wasm/path";

export const defaults: { maxTotalMemoryBytes?: number } = {};

export function loadModule(): WebAssembly.Module {
  // An `import` of node:fs would also load its streams and promises, which takes longer than reading the file.
  const { readFileSync } = process.getBuiltinModule("node:fs");
  return new WebAssembly.Module(readFileSync(new URL(path, import.meta.url)));
}
