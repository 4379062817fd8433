// npm run playground [-- VITE_ARGS]: serves www/. With the argument `build`, writes the static site to www/dist.
import { join } from "node:path";
import { buildPackage } from "./lib/package.mjs";
import { handOver, root } from "./lib/shell.mjs";

await buildPackage();
handOver("node_modules/vite/bin/vite.js", process.argv.slice(2), join(root, "www"));
