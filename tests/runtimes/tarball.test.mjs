// The packed tarball, installed outside the checkout, in every runtime and bundler that it claims, unconfigured.
import assert from "node:assert/strict";
import { cp, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { promisify } from "node:util";
import { EdgeRuntime } from "edge-runtime";
import * as esbuild from "esbuild";
import * as vite from "vite";
import webpack from "webpack";
import { launchChromium, serve } from "../support/browser.mjs";
import { startWorkerd } from "../support/workerd.mjs";
import { bundleWorker, createProject, execute, healthy, packTarball } from "./consumer.mjs";

const tarball = await packTarball();
const project = await createProject(join(import.meta.dirname, "app"), tarball);
const installed = join(project, "node_modules/vibescript-sandbox");
const browser = await launchChromium();
after(() => browser.close());

const pages = ["page", "worker-page", "lazy-page"];
const html = (script, head = "") => `<!doctype html>${head}<script type="module" src="${script}"></script>`;

async function assertPrintsHealthy(program, args, env) {
  assert.deepEqual(JSON.parse(await execute(project, program, args, env)), healthy);
}

async function assertPageIsHealthy(url) {
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  await page.goto(url);
  assert.deepEqual({ errors, report: await page.evaluate("globalThis.report") }, { errors: [], report: healthy }, url);
  await page.close();
}

/** Serves a folder with a page around each script, and visits them. */
async function assertScriptsAreHealthy(t, folder, names, head) {
  const server = await serve(
    folder,
    Object.fromEntries(names.map((name) => [`/${name}.html`, html(`${name}.js`, head)])),
  );
  t.after(server.close);
  for (const name of names) await assertPageIsHealthy(`${server.url}/${name}.html`);
}

describe("the package", () => {
  test("has no dependencies, and holds only what users need", async () => {
    const packages = (await readdir(join(project, "node_modules"))).filter((name) => !name.startsWith("."));
    assert.deepEqual(packages, ["vibescript-sandbox"]);
    const files = await readdir(installed, { recursive: true });
    assert.deepEqual(
      files.filter((path) => /glue|stamp|test-hooks|\.rs$/.test(path)),
      [],
    );
  });

  test("is clean for publint", () => execute(project, "publint", ["run", tarball, "--strict"]));

  test("is clean for arethetypeswrong", () => execute(project, "attw", [tarball, "--no-definitely-typed"]));

  test("has types that stand alone, for import and require", async () => {
    await cp(join(project, "typed.ts"), join(project, "typed.cts"));
    await execute(project, "tsc", ["--strict", "--noEmit", "--module", "node16", "typed.ts", "typed.cts"]);
  });

  test("provides the vibes command", async () => {
    assert.equal(await execute(project, "npx", ["--no", "--", "vibes", "run", "-e", "6 * 7"]), "42\n");
  });
});

describe("servers", () => {
  test("Node, by import", () => assertPrintsHealthy("node", ["server.js"]));

  test("Node, by require", () => assertPrintsHealthy("node", ["server.cjs"]));

  test("Node, by a require that cannot load ES modules, as Jest's", () =>
    assertPrintsHealthy("node", ["--no-experimental-require-module", "server.cjs"]));

  test("Node, bundled by esbuild", async () => {
    const options = { bundle: true, platform: "node", format: "esm", outdir: "out/esbuild-node" };
    await esbuild.build({ ...options, absWorkingDir: project, entryPoints: ["server.js"] });
    await assertPrintsHealthy("node", ["out/esbuild-node/server.js"]);
  });

  test("Deno, with no permissions", () =>
    assertPrintsHealthy("deno", ["run", "server.js"], { DENO_DIR: join(project, "out/deno") }));

  test("Bun", () => assertPrintsHealthy("bun", ["run", "server.js"]));
});

describe("the edge", () => {
  test("workerd, bundled by Wrangler", async (t) => {
    const args = ["edge.js", "--name", "app", "--compatibility-date", "2026-04-01"];
    const worker = startWorkerd(...(await bundleWorker(project, args)));
    t.after(() => worker.dispose());
    assert.deepEqual(await (await worker.dispatchFetch("http://localhost/")).json(), { ...healthy, shared: 2 });
  });

  test("Vercel's edge runtime", async () => {
    // Vercel's build turns a `.wasm?module` import into a global that holds the compiled module.
    let compiled;
    const wasmAsGlobal = {
      name: "wasm-as-global",
      setup({ onLoad }) {
        onLoad({ filter: /\.wasm$/ }, async ({ path, suffix }) => {
          assert.equal(suffix, "?module");
          compiled = new WebAssembly.Module(await readFile(path));
          return { contents: "export default globalThis.compiledWasm" };
        });
      },
    };
    const { outputFiles } = await esbuild.build({
      stdin: {
        contents: 'import app from "./edge.js"; addEventListener("fetch", (event) => event.respondWith(app.fetch()));',
        resolveDir: project,
      },
      conditions: ["edge-light", "worker", "module"],
      plugins: [wasmAsGlobal],
      bundle: true,
      write: false,
    });
    const extend = (context) => Object.assign(context, { compiledWasm: compiled });
    const runtime = new EdgeRuntime({ initialCode: outputFiles[0].text, extend });
    const response = await runtime.dispatchFetch("http://localhost/");
    assert.deepEqual(JSON.parse(await response.text()), { ...healthy, shared: 2 });
  });
});

describe("browsers", () => {
  test("a plain module script, with and without /lazy", (t) => {
    const dist = "/node_modules/vibescript-sandbox/pkg/dist";
    const imports = { "vibescript-sandbox": `${dist}/inline.js`, "vibescript-sandbox/lazy": `${dist}/lazy.js` };
    const importMap = `<script type="importmap">${JSON.stringify({ imports })}</script>`;
    return assertScriptsAreHealthy(t, project, ["page", "lazy-page"], importMap);
  });

  test("esbuild, on a page and in a Web Worker", async (t) => {
    const outdir = join(project, "out/esbuild");
    const options = { absWorkingDir: project, bundle: true, outdir };
    await esbuild.build({ ...options, entryPoints: ["page.js", "worker.js"] });
    await esbuild.build({ ...options, entryPoints: ["worker-page.js"], format: "esm" });
    await assertScriptsAreHealthy(t, outdir, ["page", "worker-page"]);
  });

  test("webpack, on a page, in a Web Worker and with /lazy", async (t) => {
    const path = join(project, "out/webpack");
    const entry = Object.fromEntries(pages.map((name) => [name, `./${name}.js`]));
    const stats = await promisify(webpack)({ mode: "production", context: project, entry, output: { path } });
    assert.ok(!stats.hasErrors(), stats.toString("errors-only"));
    await assertScriptsAreHealthy(t, path, pages);
  });

  describe("Vite, on a page, in a Web Worker and with /lazy", async () => {
    const config = { root: project, configFile: false, logLevel: "error" };
    const input = pages.map((name) => join(project, `${name}.html`));
    await Promise.all(pages.map((name, index) => writeFile(input[index], html(`./${name}.js`))));

    test("in development", async (t) => {
      const server = await vite.createServer({
        ...config,
        optimizeDeps: { entries: input },
        server: { host: "127.0.0.1", port: 0 },
      });
      t.after(() => server.close());
      await server.listen();
      for (const name of pages) await assertPageIsHealthy(`${server.resolvedUrls.local[0]}${name}.html`);
    });

    test("built", async (t) => {
      const outDir = join(project, "out/vite");
      await vite.build({ ...config, build: { outDir, rolldownOptions: { input } } });
      const server = await serve(outDir);
      t.after(server.close);
      for (const name of pages) await assertPageIsHealthy(`${server.url}/${name}.html`);
    });
  });
});
