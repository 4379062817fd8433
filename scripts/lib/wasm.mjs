// Compiles the crate to a .wasm file, with JavaScript glue that can be instantiated more than once.
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { ensureRust, WASM_TARGET } from "./setup.mjs";
import { announce, root, run } from "./shell.mjs";
import { whenStale } from "./stamp.mjs";

export const targetFolder = resolve(root, process.env.CARGO_TARGET_DIR || "target");

/** @typedef {{ name: "core" | "tools", folder: string, features: string, optimizeFor: "speed" | "size" }} Variant */

/** @satisfies {Record<string, Variant>} */
export const variants = {
  core: { name: "core", folder: "pkg/dist", features: "", optimizeFor: "speed" },
  tools: { name: "tools", folder: "pkg/dist", features: "tools", optimizeFor: "size" },
  "test-hooks": { name: "core", folder: "pkg/test-hooks", features: "test-hooks", optimizeFor: "speed" },
};

/**
 * These keep the download small, on the pinned toolchain. The place of each possible panic would add 4% to it, and the
 * usual inlining 3%, so hot code says `#[inline(always)]`.
 */
const SMALL_CODE = {
  RUSTC_BOOTSTRAP: "1",
  RUSTFLAGS: "-Zlocation-detail=none -Cllvm-args=-inlinehint-threshold=100",
};

/** Inlining a function that has one caller would pull every slow path into the dispatch loop. */
const OPTIMIZATIONS = {
  speed: [
    "--flatten",
    "--rereloop",
    "-O2",
    "-O2",
    "--one-caller-inline-max-function-size=0",
    "--reorder-functions-by-name",
  ],
  size: ["-Oz"],
};

/**
 * wasm-bindgen keeps its one instance in module variables. Wrapped in a function, each call gets its own, so that an
 * instance that has trapped or grown large can be dropped whole. The asynchronous loaders at the end are left out.
 * @param {string} glue
 */
function asFactory(glue) {
  const end = glue.indexOf("async function __wbg_load(");
  if (end < 0 || /^import /m.test(glue)) throw new Error("wasm-bindgen's output does not have the expected shape");
  const body = glue.slice(0, end);
  const names = [...body.matchAll(/^export (?:class|function|const) (\w+)/gm)].map(([, name]) => name);
  return `export function instantiate(module) {
${body.replace(/^export /gm, "")}
const raw = __wbg_finalize_init(new WebAssembly.Instance(module, __wbg_get_imports()), module);
return { memory: raw.memory, raw, ${names.join(", ")} };
}
`;
}

/** @param {string} name */
function factoryTypes(name) {
  return `import type * as bindings from "./${name}.bindings.js";
export type * from "./${name}.bindings.js";
export type Exports = Omit<typeof bindings, "default" | "initSync"> & { memory: WebAssembly.Memory; raw: bindings.InitOutput };
export function instantiate(module: WebAssembly.Module): Exports;
`;
}

/**
 * Writes FOLDER/NAME.wasm and FOLDER/glue/NAME.js.
 * @param {Variant} variant
 * @param {"release" | "profile" | "quick"} mode `profile` is `release` with function names kept.
 */
export function buildWasm({ name, folder, features, optimizeFor }, mode) {
  const inputs = ["src", "build", "Cargo.toml", "Cargo.lock", ".cargo", "scripts/lib/wasm.mjs"];
  return whenStale({ stamp: `${folder}/glue/${name}.stamp`, inputs, settings: mode }, () => {
    ensureRust();
    announce(`Building ${folder}/${name}.wasm (${mode})`);
    const profile = mode === "quick" ? "quick" : "release";

    const target = [
      "--target-dir",
      targetFolder,
      "--target",
      WASM_TARGET,
      "--profile",
      profile,
      "--features",
      features,
    ];

    // `cargo build` skips link-time optimization for a crate that is also an rlib.
    run("cargo", ["rustc", "--quiet", "--lib", "--crate-type", "cdylib", ...target], {
      env: mode === "quick" ? {} : SMALL_CODE,
    });

    const output = join(targetFolder, WASM_TARGET, profile);
    const bound = join(output, "bound");
    const flags = ["--target", "web", "--omit-default-module-path", "--remove-producers-section", "--out-name", name];
    run("wasm-bindgen", [...flags, "--out-dir", bound, join(output, "vibescript.wasm")]);

    const glue = join(root, folder, "glue");
    mkdirSync(glue, { recursive: true });
    writeFileSync(join(glue, `${name}.js`), asFactory(readFileSync(join(bound, `${name}.js`), "utf8")));
    writeFileSync(join(glue, `${name}.d.ts`), factoryTypes(name));
    copyFileSync(join(bound, `${name}.d.ts`), join(glue, `${name}.bindings.d.ts`));

    const [plain, shipped] = [join(bound, `${name}_bg.wasm`), join(root, folder, `${name}.wasm`)];
    if (mode === "quick") copyFileSync(plain, shipped);
    else run("wasm-opt", [...OPTIMIZATIONS[optimizeFor], ...(mode === "profile" ? ["-g"] : []), plain, "-o", shipped]);
  });
}
