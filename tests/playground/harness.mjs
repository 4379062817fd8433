// Builds the site as it is deployed, serves it on loopback, and opens it in Chromium.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { build, preview } from "vite";
import { findChromium } from "../../scripts/lib/setup.mjs";

export const root = fileURLToPath(new URL("../../www", import.meta.url));

export async function openSite() {
  const outDir = mkdtempSync(join(tmpdir(), "playground-"));
  const config = { root, logLevel: "error", build: { outDir, emptyOutDir: true } };
  await build(config);
  const server = await preview({ ...config, base: "/some/folder/", preview: { port: 0 } });
  const browser = await chromium.launch({ executablePath: findChromium() });
  const [url] = server.resolvedUrls.local;

  /** A new visitor. The test fails if the page logs an error or reaches for another host. */
  async function visit(t, { hash = "", address = url, before, ...options } = {}) {
    const permissions = ["clipboard-read", "clipboard-write"];
    const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, permissions, ...options });
    const page = await context.newPage();
    const problems = [];
    page.setDefaultTimeout(60_000);
    page.on("console", (message) => ["error", "warning"].includes(message.type()) && problems.push(message.text()));
    page.on("pageerror", (error) => problems.push(error.stack));
    page.on("request", (request) => request.url().includes("//127.0.0.1:") || problems.push(request.url()));
    t.after(async () => {
      await context.close();
      assert.deepEqual(problems, []);
    });
    await before?.(page);
    await page.goto(address + hash);
    await page.locator("#status").getByText(/./).waitFor();
    return new Playground(page);
  }

  async function close() {
    await browser.close();
    await server.close();
    rmSync(outDir, { recursive: true });
  }
  return { visit, close };
}

class Playground {
  constructor(page) {
    this.page = page;
    this.script = page.getByRole("textbox", { name: "Script" });
    this.input = page.getByRole("textbox", { name: "Input as JSON" });
  }

  text(selector) {
    return this.page.locator(selector).innerText();
  }

  /** Waits until something that matches the selector holds the text. */
  sees(selector, hasText) {
    return this.page.locator(selector, { hasText }).first().waitFor();
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  async write(source, editor = this.script) {
    await editor.focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(source);
  }

  async source() {
    return (await this.page.locator("#script .cm-line").allTextContents()).join("\n");
  }

  /** The status once the run has ended or is waiting. */
  async settled() {
    await this.sees("#status", /^(?!Running)/);
    return this.text("#status");
  }

  async run(source) {
    if (source !== undefined) await this.write(source);
    await this.press("Run");
    return this.settled();
  }

  async copied(name) {
    await this.press(name);
    await this.sees("#toast", name === "Share" ? "Link copied" : "Copied");
    return this.page.evaluate(() => navigator.clipboard.readText());
  }
}
