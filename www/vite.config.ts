import { inspect } from "node:util";
import { profiles } from "vibescript-sandbox";
import { defineConfig } from "vite";

export default defineConfig({
  // Relative paths let the site be served from any folder.
  base: "./",
  // The page shows the ladder without loading the interpreter. JSON could not spell `Infinity`.
  define: { PROFILES: inspect(profiles) },
  server: { host: "127.0.0.1" },
  preview: { host: "127.0.0.1" },
  worker: { format: "es" },
});
