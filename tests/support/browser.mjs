// Headless Chromium, and a loopback server for the pages it opens.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { chromium } from "playwright-core";
import { findChromium } from "../../scripts/lib/setup.mjs";

const contentTypes = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

export function launchChromium() {
  return chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
}

/** Serves a folder, and `extras` (text by path) over it. */
export async function serve(folder, extras = {}) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    const body = extras[pathname] ?? (await readFile(join(folder, pathname)).catch(() => undefined));
    response.writeHead(body === undefined ? 404 : 200, {
      "content-type": contentTypes[extname(pathname)] ?? "text/plain",
    });
    response.end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() };
}
