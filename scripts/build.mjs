// npm run build [-- release | profile | quick | js [core | tools]], or npm run build -- test-hooks
import { buildPackage, buildTestHooks } from "./lib/package.mjs";

const [mode, only] = process.argv.slice(2);
await (mode === "test-hooks" ? buildTestHooks() : buildPackage(mode, only));
