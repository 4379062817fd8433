// Bundles pkg/src into one file for each entry and runtime, and writes the type declarations.
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { root, run } from "./shell.mjs";

/** @typedef {import("./wasm.mjs").Variant} Variant */
/** @typedef {{ file: string, loader: string, query?: string }} Runtime */

/** The files that the `exports` of package.json choose between. @type {Runtime[]} */
const runtimes = [
  { file: "node.js", loader: "node" },
  { file: "node.cjs", loader: "node" },
  { file: "inline.js", loader: "inline" },
  { file: "workerd.js", loader: "edge" },
  { file: "edge-light.js", loader: "edge", query: "?module" },
];

/** @type {import("esbuild").BuildOptions} */
const common = { absWorkingDir: root, bundle: true, target: "es2022", logLevel: "warning" };

/**
 * Binds the `#` imports of pkg/src for one module and runtime.
 * @param {Variant} variant @param {Runtime} runtime @returns {import("esbuild").Plugin}
 */
function bindImports({ name, folder }, { loader, query = "" }) {
  return {
    name: "bind-imports",
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /^#loader$/ }, () => ({ path: join(root, `pkg/src/entry/loaders/${loader}.ts`) }));
      onResolve({ filter: /^#glue\// }, ({ path }) => ({ path: join(root, folder, `${path.slice(1)}.js`) }));
      onResolve({ filter: /^#wasm\/module$/ }, () => ({ path: `./${name}.wasm${query}`, external: true }));
      onResolve({ filter: /^#wasm\// }, ({ path }) => ({ path: path.slice("#wasm/".length), namespace: "wasm" }));
      onLoad({ filter: /^path$/, namespace: "wasm" }, () => ({ contents: `./${name}.wasm`, loader: "text" }));
      onLoad({ filter: /^bytes$/, namespace: "wasm" }, () => ({
        contents: readFileSync(join(root, folder, `${name}.wasm`)),
        loader: "binary",
      }));
    },
  };
}

/** @param {string} entry @param {Variant} variant @param {Runtime} runtime */
function bundleLibrary(entry, variant, runtime, prefix = "") {
  /** @type {import("esbuild").BuildOptions} */
  const commonJs = {
    format: "cjs",
    banner: { js: '"use strict";const importMetaUrl=require("node:url").pathToFileURL(__filename);' },
    define: { "import.meta.url": "importMetaUrl" },
  };
  return build({
    ...common,
    entryPoints: [`pkg/src/${entry}`],
    outfile: `${variant.folder}/${prefix}${runtime.file}`,
    // Names stay, since users see them in stack traces and when they print a Money.
    minifySyntax: true,
    minifyWhitespace: true,
    ...(entry === "entry/lazy.ts" && { minifyIdentifiers: true, keepNames: true }),
    plugins: [bindImports(variant, runtime)],
    ...(runtime.file.endsWith(".cjs") ? commonJs : { format: "esm" }),
  });
}

/** The command imports the package by its name, as any user does. */
function bundleCommand() {
  return build({
    ...common,
    entryPoints: ["pkg/src/cli/main.ts", "pkg/src/cli/worker.ts"],
    outdir: "pkg/dist/cli",
    platform: "node",
    format: "esm",
    splitting: true,
    external: ["vibescript-sandbox"],
  });
}

/** TypeScript takes a declaration's module format from the nearest package.json, so `require` gets a copy. */
function writeTypes() {
  run("tsc", ["-p", "pkg/tsconfig.types.json"]);
  const types = join(root, "pkg/dist/types");
  cpSync(join(types, "esm"), join(types, "cjs"), { recursive: true });
  writeFileSync(join(types, "cjs/package.json"), '{ "type": "commonjs" }\n');
}

/** @param {Variant} core @param {Variant} tools */
export async function bundlePackage(core, tools) {
  const dist = join(root, core.folder);
  for (const name of readdirSync(dist)) {
    if (name !== "glue" && !name.endsWith(".wasm")) rmSync(join(dist, name), { recursive: true });
  }
  /** @param {Variant} variant */
  const isBuilt = ({ name }) => existsSync(join(dist, `${name}.wasm`));
  await Promise.all([
    ...runtimes.map((runtime) => isBuilt(core) && bundleLibrary("entry/main.ts", core, runtime)),
    ...["lazy.js", "lazy.cjs"].map(
      (file) => isBuilt(core) && bundleLibrary("entry/lazy.ts", core, { file, loader: "" }),
    ),
    ...runtimes.map((runtime) => isBuilt(tools) && bundleLibrary("tools.ts", tools, runtime, "tools-")),
    bundleCommand(),
  ]);
  writeTypes();
}

/** @param {Variant} variant */
export function bundleForTests(variant) {
  return bundleLibrary("entry/main.ts", variant, { file: "node.js", loader: "node" });
}
