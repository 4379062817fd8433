// Brings the built package up to date.
import { ensurePackages } from "./setup.mjs";
import { fail } from "./shell.mjs";
import { whenStale } from "./stamp.mjs";
import { buildWasm, variants } from "./wasm.mjs";

/** `profile` keeps function names, `quick` skips the slow optimizers, and `js` keeps the .wasm files as they are. */
const modes = /** @type {const} */ (["release", "profile", "quick", "js"]);

/** @param {string} name */
function modeNamed(name = process.env.VIBESCRIPT_BUILD || "release") {
  return modes.find((mode) => mode === name) ?? fail(`unknown build mode "${name}": use one of ${modes.join(", ")}`);
}

/** Builds pkg/dist. @param {string} [modeName] @param {string} [only] The one module to compile, if not both. */
export async function buildPackage(modeName, only) {
  const mode = modeNamed(modeName);
  const modules = [variants.core, variants.tools].filter(({ name }) => !only || name === only);
  if (modules.length === 0) fail(`unknown module "${only}": use core or tools`);
  await ensurePackages();
  if (mode !== "js") for (const variant of modules) await buildWasm(variant, mode);
  const inputs = ["pkg/src", "pkg/dist/glue", "pkg/tsconfig.types.json", "package-lock.json", "scripts/lib/bundle.mjs"];
  await whenStale({ stamp: "pkg/dist/.stamp", inputs }, async () => {
    const { bundlePackage } = await import("./bundle.mjs");
    await bundlePackage(variants.core, variants.tools);
  });
}

/** Builds pkg/test-hooks/node.js: the package with panic injection, which is never published. */
export async function buildTestHooks() {
  await ensurePackages();
  await buildWasm(variants["test-hooks"], "quick");
  const { bundleForTests } = await import("./bundle.mjs");
  await bundleForTests(variants["test-hooks"]);
}
