// Skipping work whose inputs have not changed.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./shell.mjs";

/** @param {string} path @returns {string[]} */
function filesAt(path) {
  if (!statSync(join(root, path)).isDirectory()) return [path];
  return readdirSync(join(root, path))
    .sort()
    .flatMap((name) => filesAt(`${path}/${name}`));
}

/**
 * Does `work` unless the file `stamp` shows that it was last done from the same inputs and settings.
 * @param {{ stamp: string, inputs: string[], settings?: string }} job Paths are relative to the checkout.
 * @param {() => unknown} work
 */
export async function whenStale({ stamp, inputs, settings = "" }, work) {
  const hash = createHash("sha256").update(settings);
  for (const file of inputs.flatMap(filesAt)) hash.update(file).update(readFileSync(join(root, file)));
  const digest = hash.digest("hex");
  const stampFile = join(root, stamp);
  if (existsSync(stampFile) && readFileSync(stampFile, "utf8") === digest) return;
  rmSync(stampFile, { force: true });
  await work();
  writeFileSync(stampFile, digest);
}
