// Runs a function against the built package in a fresh Node process, Chromium Worker or workerd.
//
//   await runtimes.workerd(({ Sandbox }, source) => new Sandbox().run(source).value, "1 + 1")
//
// The function travels as text, so it can use only its two arguments: the package's exports, and `input`.
// Its input and its result travel as JSON.
import { spawn } from "node:child_process";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { root } from "../../scripts/lib/shell.mjs";
import { launchChromium, serve } from "./browser.mjs";
import { startWorkerd } from "./workerd.mjs";

const dist = join(root, "pkg/dist");

/** Module text that defines `answer`, from the input's JSON to the reply's. */
const prelude = (entry, work) => `
import * as library from "${entry}";
async function answer(text) {
  try {
    return JSON.stringify({ value: await (${work})(library, JSON.parse(text)) });
  } catch (error) {
    return JSON.stringify({ thrown: String(error?.stack ?? error) });
  }
}`;

function unwrap({ value, thrown }) {
  if (thrown) throw new Error(thrown);
  return value;
}

async function inNode(work, input = null) {
  const source = `${prelude("vibescript-sandbox", work)}
    import { text } from "node:stream/consumers";
    process.stdout.write(await answer(await text(process.stdin)));`;
  const options = { cwd: root, stdio: ["pipe", "pipe", "inherit"] };
  const child = spawn(process.execPath, ["--input-type=module", "-e", source], options);
  child.stdin.end(JSON.stringify(input));
  return unwrap(await json(child.stdout));
}

async function inChromiumWorker(work, input = null) {
  const worker = `${prelude("./inline.js", work)}
    onmessage = async ({ data }) => postMessage(await answer(data));`;
  const browser = await launchChromium();
  const server = await serve(dist, { "/index.html": "<!doctype html>", "/worker.js": worker });
  try {
    const page = await browser.newPage();
    await page.goto(`${server.url}/index.html`);
    const ask = (text) =>
      new Promise((resolve, reject) => {
        const worker = new Worker("/worker.js", { type: "module" });
        worker.onmessage = ({ data }) => resolve(data);
        worker.onerror = ({ message }) => reject(new Error(message ?? "the Worker did not load"));
        worker.postMessage(text);
      });
    return unwrap(JSON.parse(await page.evaluate(ask, JSON.stringify(input))));
  } finally {
    server.close();
    await browser.close();
  }
}

async function inWorkerd(work, input = null) {
  const contents = `${prelude("./workerd.js", work)}
    export default { fetch: async (request) => new Response(await answer(await request.text())) };`;
  const worker = startWorkerd(dist, [{ path: "main.js", contents }, "workerd.js", "core.wasm"]);
  try {
    const response = await worker.dispatchFetch("http://localhost/", { method: "POST", body: JSON.stringify(input) });
    return unwrap(await response.json());
  } finally {
    await worker.dispose();
  }
}

export const runtimes = { Node: inNode, "Chromium Worker": inChromiumWorker, workerd: inWorkerd };
