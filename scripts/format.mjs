// npm run format [-- PATH…]: formats the given JavaScript and TypeScript files, or all code.
import { ensurePackages, ensureRust } from "./lib/setup.mjs";
import { run } from "./lib/shell.mjs";

const paths = process.argv.slice(2);
await ensurePackages();
if (paths.length === 0) {
  ensureRust();
  run("cargo-fmt", []);
}
run("biome", ["check", "--write", ...paths]);
