// npm run bench [-- --help]
import { buildPackage } from "./lib/package.mjs";
import { handOver } from "./lib/shell.mjs";

await buildPackage();
handOver("bench/main.mjs", process.argv.slice(2));
