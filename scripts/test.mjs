// npm test [-- PART…]: runs every check, or the named parts. A part may also be a test file or a folder of them.
import { existsSync, readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { buildPackage, buildTestHooks } from "./lib/package.mjs";
import { ensureChromium, ensurePackages, ensureRust, WASM_TARGET } from "./lib/setup.mjs";
import { announce, attempt, fail, root } from "./lib/shell.mjs";

/** @param {string} path @returns {string[]} */
function testFilesAt(path) {
  if (!statSync(path).isDirectory()) return path.endsWith(".test.mjs") ? [path] : [];
  return readdirSync(path).flatMap((name) => (name === "node_modules" ? [] : testFilesAt(join(path, name))));
}

/** @param {string} path */
async function runNodeTests(path) {
  const files = testFilesAt(resolve(root, path));
  if (files.length === 0) fail(`no *.test.mjs file at ${path}`);
  await buildPackage();
  ensureChromium();
  if (files.some((file) => file.endsWith("panic.test.mjs"))) await buildTestHooks();
  if (files.some((file) => file.startsWith(join(root, "tests/runtimes")))) await ensurePackages("tests/runtimes");
  return attempt(process.execPath, ["--test", "--test-reporter=spec", ...files]);
}

/** @param {boolean[]} results */
const all = (results) => results.every(Boolean);

/** Each part says whether it passed. @type {Record<string, () => boolean | Promise<boolean>>} */
const parts = {
  rustfmt: () => attempt("cargo-fmt", ["--check"]),
  lint: () => attempt("biome", ["check", "--error-on-warnings"]),
  clippy() {
    const configurations = [[], ["--target", WASM_TARGET]].flatMap((target) => [target, [...target, "--all-features"]]);
    return all(
      configurations.map((flags) =>
        attempt("cargo-clippy", ["clippy", "--quiet", "--locked", "--all-targets", ...flags, "--", "-Dwarnings"]),
      ),
    );
  },
  rust: () => attempt("cargo", ["test", "--quiet", "--features", "tools"]),
  wasm() {
    ensureChromium();
    const args = ["test", "--target", WASM_TARGET, "--test", "browser"];
    return attempt("cargo", args, { env: { WASM_BINDGEN_USE_BROWSER: "1" } });
  },
  async tsc() {
    await buildPackage();
    return all([".", "www"].map((project) => attempt("tsc", ["-p", project])));
  },
  node: () => runNodeTests("tests"),
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts);
for (const name of chosen) {
  if (!parts[name] && !existsSync(resolve(root, name))) {
    fail(`"${name}" is neither a path nor one of ${Object.keys(parts).join(", ")}`);
  }
}

await ensurePackages();
ensureRust();
const failed = [];
for (const name of chosen) {
  announce(name);
  const started = performance.now();
  const passed = await (parts[name]?.() ?? runNodeTests(name));
  announce(`${name} ${passed ? "passed" : "FAILED"} in ${Math.round((performance.now() - started) / 1000)} s`);
  if (!passed) failed.push(name);
}
if (failed.length > 0) fail(`failed: ${failed.join(", ")}`);
