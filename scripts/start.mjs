// npm start -- ARGS: runs the `vibes` command from this checkout.
import { buildPackage } from "./lib/package.mjs";
import { handOver } from "./lib/shell.mjs";

await buildPackage();
handOver("pkg/dist/cli/main.js", process.argv.slice(2), process.env.INIT_CWD);
