// Projects outside the checkout that have installed the package, as a user's would.
import { execFile } from "node:child_process";
import { cp, mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { promisify } from "node:util";
import "../../scripts/lib/setup.mjs";
import { prependPath, root } from "../../scripts/lib/shell.mjs";

prependPath(join(import.meta.dirname, "node_modules/.bin"));

/** Runs a program that must succeed, and gives its output. */
export async function execute(cwd, program, args, env = {}) {
  // An outer npm command passes its settings down, its project's folder among them.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(npm_config_local_prefix|NODE_TEST_CONTEXT)$/.test(name),
  );
  try {
    return (await promisify(execFile)(program, args, { cwd, env: { ...Object.fromEntries(inherited), ...env } }))
      .stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}

/** An empty folder that lasts until the file's tests end. */
export async function temporaryFolder() {
  const folder = await mkdtemp(join(tmpdir(), "vibescript-"));
  after(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

export async function packTarball() {
  const folder = await temporaryFolder();
  const name = await execute(root, "npm", ["pack", "--ignore-scripts", "--silent", "--pack-destination", folder]);
  return join(folder, name.trim());
}

/** A copy of the files in `template`, with the package installed from `specifier`. */
export async function createProject(template, specifier, env) {
  const folder = await temporaryFolder();
  await cp(template, folder, {
    recursive: true,
    filter: (path) => !/(node_modules|package-lock\.json|\.dev\.vars)$/.test(path),
  });
  await writeFile(join(folder, "package.json"), '{ "private": true, "type": "module" }');
  await execute(
    folder,
    "npm",
    ["install", "--no-audit", "--no-fund", "--no-update-notifier", "--prefer-offline", specifier],
    env,
  );
  return folder;
}

/** Bundles a Worker as `wrangler deploy` does, without deploying it, and gives the folder and its modules. */
export async function bundleWorker(project, args = []) {
  const folder = join(project, "out/wrangler");
  const env = { WRANGLER_HIDE_BANNER: "true", WRANGLER_LOG_PATH: join(project, "out/logs") };
  await execute(project, "wrangler", ["deploy", "--dry-run", "--outdir", folder, ...args], env);
  const files = await readdir(folder);
  return [folder, [".js", ".wasm"].flatMap((extension) => files.filter((name) => name.endsWith(extension)))];
}

/** What app/exercise.js reports when all is well. */
export const healthy = { answer: 42, quota: "steps", afterwards: "still here", awaited: "from the host" };
