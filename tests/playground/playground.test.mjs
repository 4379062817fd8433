import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { deflateSync } from "node:zlib";
import { Sandbox } from "vibescript-sandbox";
import { createServer } from "vite";
import { openSite, root } from "./harness.mjs";

let site;
before(async () => {
  site = await openSite();
});
after(() => site.close());

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8").trim();
const linkTo = (stored) => `#share=${deflateSync(JSON.stringify(stored)).toString("base64url")}`;
const blank = { version: 1, source: "", input: "", profile: "low", overrides: {} };

describe("the gallery", () => {
  const expected = {
    "Cart pricing": ["Finished", "total: 97.75 USD"],
    "Fraud score": ["Finished", "decision: :review"],
    "Sales report": ["Finished", "units: 568"],
    "Split a bill": ["Finished", "Ada: 32.30 EUR"],
    "Trials and time zones": ["Finished", "Fri 19 Mar, 12:30 EDT"],
    "Order workflow": ["Finished", "Order 1042 (Shipped) cannot become Cancelled"],
    "Errors and traces": ["Failed", "ZeroDivisionError"],
    "Refunds with approval": ["Waiting for you", "shop.refund(1042, 25.90 USD)"],
    "Endless loop": ["Step limit reached", "step quota exceeded"],
    "Memory bomb": ["Memory limit reached", "memory quota exceeded"],
    "Deep recursion": ["Depth limit reached", "recursion depth exceeded"],
    "Evil regex": ["Finished", "false"],
    "No limits at all": ["Running", "Prime number 5000 is 48611"],
    Scratchpad: ["Finished", "nil"],
  };

  test("the first visit shows a result without a click", async (t) => {
    const app = await site.visit(t);
    assert.equal(await app.settled(), "Finished");
    assert.match(await app.text("#output"), /2 × Espresso beans: 29\.00 USD/);
  });

  test("every example is tidy, and ends as it should", async (t) => {
    const app = await site.visit(t);
    assert.deepEqual(await app.page.locator("#gallery button:visible").allInnerTexts(), Object.keys(expected));
    for (const [title, [status, text]] of Object.entries(expected)) {
      await t.test(title, async () => {
        await app.press(title);
        await app.press("Run");
        await app.sees("#report", text);
        await app.sees("#status", status);
        await app.page.locator("#toast").evaluate((toast) => toast.replaceChildren());
        await app.press("Format");
        await app.sees("#toast", "Already tidy");
      });
    }
  });
});

describe("running", () => {
  test("Ctrl-Enter runs the script on the input, and the meters show the library's usage", async (t) => {
    const app = await site.visit(t);
    const source = "rows.map { |n| n * 2 }";
    await app.write('{ "rows": [1, 2, 3] }', app.input);
    await app.write(source);
    await app.page.keyboard.press("ControlOrMeta+Enter");
    await app.sees("#result", "[2, 4, 6]");
    assert.equal(await app.source(), source);
    // The demo capability is one more global for the run to set up.
    const sandbox = new Sandbox({ globals: { rows: [1, 2, 3] }, capabilities: { shop: { orders: () => [] } } });
    const { steps } = sandbox.run(source).usage;
    const meter = app.page.getByRole("meter", { name: "Steps used" });
    assert.equal(await meter.getAttribute("aria-valuetext"), `${steps} of 1,000,000`);
  });

  test("an input that cannot be used says why", async (t) => {
    const app = await site.visit(t);
    for (const [input, reason] of [
      ["{ rows: 1 }", /not valid JSON/],
      ["[1]", /must be an object/],
      ['{ "puts": 1 }', /puts/],
    ]) {
      await app.write(input, app.input);
      assert.equal(await app.run("1"), "Not run");
      assert.match(await app.text("#report"), reason);
    }
  });

  test("the profile and its overrides set the limits", async (t) => {
    const app = await site.visit(t);
    const steps = app.page.getByRole("textbox", { name: "Steps limit" });
    assert.equal(await app.run("2_000_000.times { }"), "Step limit reached");
    await app.page.getByRole("radio", { name: "medium" }).check();
    assert.equal(await steps.getAttribute("placeholder"), "20,000,000");
    assert.equal(await app.run(), "Finished");
    await steps.fill("5k");
    assert.equal(await app.run(), "Step limit reached");
    assert.match(await app.page.locator("#structured").textContent(), /"limit": 5000\b/);
    assert.equal(await app.page.getByRole("meter", { name: "Steps used" }).getAttribute("aria-valuenow"), "100");
    await steps.fill("plenty");
    await app.press("Run");
    assert.equal(await steps.evaluate((field) => field === document.activeElement && !field.validity.valid), true);
  });

  test("under xhigh, output streams, the editor works, and Stop ends a loop or a long builtin", async (t) => {
    const app = await site.visit(t);
    await app.page.getByRole("radio", { name: "xhigh" }).check();
    for (const endless of ["loop { }", '("ab" * 20_000_000).match?(/[ab]{900}c/)']) {
      await app.write(`puts "one"\nputs "two"\n${endless}`);
      await app.press("Run");
      await app.sees("#output", "two");
      await app.write("puts mistyped");
      await app.sees(".cm-lintRange-error", "mistyped");
      assert.equal(await app.text("#status"), "Running");
      await app.press("Stop");
      assert.equal(await app.settled(), "Stopped");
      assert.equal(await app.text("#output"), "one\ntwo\n");
      assert.equal(await app.run("6 * 7"), "Finished");
    }
  });

  test("a flood of output is shown in part and offered whole", async (t) => {
    const app = await site.visit(t);
    assert.equal(await app.run("50_000.times { |n| puts n }"), "Finished");
    const shown = await app.text("#output");
    assert.ok(shown.length <= 20_000 && shown.endsWith("49999\n"));
    const [download] = await Promise.all([app.page.waitForEvent("download"), app.press("Download the whole output")]);
    assert.equal(readFileSync(await download.path(), "utf8").split("\n").length, 50_001);
  });

  test("an error marks its line, and shows its trace and its structure", async (t) => {
    const app = await site.visit(t);
    assert.equal(await app.run("def half(n)\n  n / 0\nend\n\nhalf(4)"), "Failed");
    assert.equal(await app.text(".failed-line"), "  n / 0");
    assert.match(await app.text("#trace"), /line 2\s+half\s+line 5/);
    await app.page.getByText("The structured error").click();
    const { kind, type, line } = JSON.parse(await app.text("#structured pre"));
    assert.deepEqual({ kind, type, line }, { kind: "runtime", type: "ZeroDivisionError", line: 2 });
    await app.press("line 5");
    assert.equal(await app.text(".cm-activeLine"), "half(4)");
  });

  test("a refund waits for approval in the page, and a denial ends the run", async (t) => {
    const app = await site.visit(t);
    await app.press("Refunds with approval");
    await app.run();
    await app.press("Approve");
    await app.sees(".approval", "shop.refund(1044, 31.00 USD)");
    await app.press("Deny");
    assert.equal(await app.settled(), "Denied");
    assert.equal((await app.text("#calls")).match(/shop\.email/g).length, 1);

    await app.run();
    await app.press("Stop");
    await app.sees("#status", "Stopped");

    await app.run();
    await app.press("Approve");
    await app.press("Approve");
    await app.sees("#result", "RF-1044");
  });

  test("whatever a script prints, returns, raises or passes stays text", async (t) => {
    const app = await site.visit(t);
    const markup = "<img src=x onerror=alert(1)>";
    for (const ending of ["text", "raise text"]) {
      await app.run(`text = "${markup}"\nputs text\nshop.email(text, text)\n${ending}`);
      assert.ok((await app.text("#report")).split(markup).length > 4);
      assert.equal(await app.page.locator("main img[src=x]").count(), 0);
    }
  });
});

describe("the editor", () => {
  test("highlights and indents as you type", async (t) => {
    const app = await site.visit(t);
    await app.press("Scratchpad");
    await app.script.pressSequentially("def f(n)\nreturn 1 if n\nif n > 1\n2\nelse\n3\nend\nend # done");
    assert.equal(await app.source(), "def f(n)\n  return 1 if n\n  if n > 1\n    2\n  else\n    3\n  end\nend # done");
    await app.sees("#script .syntax-keyword", "def");
    await app.sees("#script .syntax-comment", "# done");
  });

  test("completes members, inputs and capabilities", async (t) => {
    const app = await site.visit(t);
    for (const [typed, completed] of [
      ['"a".bytesi', '"a".bytesize'],
      ["car", "cart"],
      ["shop.ref", "shop.refund"],
    ]) {
      await app.write(typed);
      await app.page.keyboard.press("Control+Space");
      await app.page.getByRole("option", { name: completed.split(".").at(-1), exact: true }).click();
      assert.equal(await app.source(), completed);
    }
  });

  test("documents what the pointer rests on", async (t) => {
    const app = await site.visit(t);
    await app.write("shop.refund(1, money_cents(1, currency))");
    await app.script.getByText("refund").hover();
    await app.sees(".documentation", "once a person approves");
  });

  test("underlines a mistake, and applies its fix", async (t) => {
    const app = await site.visit(t);
    await app.write("puts cart\n[3, 1].revrse");
    await app.page.locator(".cm-lintRange-error").hover();
    await app.page.locator(".cm-diagnosticAction").click();
    assert.equal(await app.source(), "puts cart\n[3, 1].reverse");
    await app.write("{}", app.input);
    await app.sees("#script .cm-lintRange-error", "cart");
  });

  test("formats, as one edit that can be undone", async (t) => {
    const app = await site.visit(t);
    await app.write("if true   \n1\n    end\n");
    await app.page.keyboard.press("Shift+Alt+F");
    await app.sees("#script .cm-line", /^end$/);
    assert.equal(await app.source(), "if true\n  1\nend\n");
    await app.page.keyboard.press("ControlOrMeta+z");
    assert.equal(await app.source(), "if true   \n1\n    end\n");
  });
});

describe("links, drafts and snippets", () => {
  async function assertOpensVersionOne(app) {
    assert.equal(await app.text("#status"), "Not run yet");
    assert.equal(await app.page.getByRole("radio", { name: "medium" }).isChecked(), true);
    assert.equal(await app.page.getByRole("textbox", { name: "Steps limit" }).inputValue(), "unlimited");
    assert.equal(await app.page.getByRole("textbox", { name: "Memory limit" }).inputValue(), "4 MiB");
    await app.run();
    assert.equal(await app.text("#result"), '"Grüße, Ada 👋"');
  }

  test("a version 1 link opens, waits to be run, and can be shared again", async (t) => {
    const app = await site.visit(t, { hash: fixture("link-v1.txt") });
    await assertOpensVersionOne(app);
    await assertOpensVersionOne(await site.visit(t, { address: await app.copied("Share") }));
  });

  test("a version 1 draft opens", async (t) => {
    const items = JSON.parse(fixture("storage-v1.json"));
    const before = (page) => page.addInitScript((stored) => Object.assign(localStorage, stored), items);
    await assertOpensVersionOne(await site.visit(t, { before }));
  });

  test("a link that cannot be opened says why", async (t) => {
    const app = await site.visit(t);
    for (const [hash, reason] of [
      [fixture("link-v1.txt").slice(0, -9), "damaged"],
      [linkTo({ ...blank, version: 2 }), "newer playground"],
      [linkTo({ ...blank, profile: "constructor" }), "damaged"],
      [linkTo({ ...blank, source: " ".repeat(3 << 20) }), "more than the playground can open"],
    ]) {
      await app.page.evaluate((next) => location.assign(next), hash);
      await app.sees("#toast", reason);
      assert.equal(await app.text("#title"), "Cart pricing");
    }
  });

  test("a draft survives a reload, another example and a shared link, until Reset", async (t) => {
    const app = await site.visit(t);
    await app.write('"mine"');
    await app.page.reload();
    await app.sees("#script", '"mine"');
    await app.page.evaluate((hash) => location.assign(hash), linkTo({ ...blank, source: '"theirs"' }));
    await app.sees("#script", '"theirs"');
    await app.press("Fraud score");
    await app.page.getByRole("button", { name: "Cart pricing" }).click();
    assert.equal(await app.source(), '"mine"');
    await app.press("Reset");
    await app.page.reload();
    await app.sees("#result", "97.75 USD");
  });

  test("the copied JavaScript runs the same set-up", async (t) => {
    const execute = (code) =>
      execFileSync(process.execPath, ["--input-type=module"], { input: code, cwd: root, encoding: "utf8" });
    const source = ["puts '`$", "{1}` \\d'\nputs row.keys\nloop { }"].join("");
    const overrides = { stepQuota: 4321, memoryQuotaBytes: "unlimited" };
    const input = '{ "row": { "__proto__": 1 } }';
    const app = await site.visit(t, { hash: linkTo({ ...blank, source, input, overrides }) });
    await app.run();
    const printed = execute(await app.copied("Copy as JavaScript"));
    assert.ok(printed.startsWith(await app.text("#output")), printed);
    assert.match(printed, /limit: 4321/);

    await app.press("Refunds with approval");
    const snippet = await app.copied("Copy as JavaScript");
    assert.match(execute(snippet), /kind: 'denied'/);
    assert.match(execute(`globalThis.confirm = () => true;\n${snippet}`), /RF-1044/);
  });
});

describe("the page", () => {
  test("follows the system's theme until one is chosen", async (t) => {
    const app = await site.visit(t, { colorScheme: "dark" });
    const isDark = () => app.page.evaluate(() => getComputedStyle(document.body).colorScheme === "dark");
    assert.equal(await isDark(), true);
    await app.press("Dark theme");
    await app.page.reload();
    await app.settled();
    assert.equal(await isDark(), false);
  });

  test("Tab reaches every control, through both editors", async (t) => {
    const app = await site.visit(t);
    const reached = new Set();
    for (let presses = 0; presses < 40; presses++) {
      await app.page.keyboard.press("Tab");
      reached.add(await app.page.evaluate(() => document.activeElement.id || document.activeElement.ariaLabel));
    }
    const controls = ["copy-js", "share", "format", "run", "Script", "Input as JSON", "report", "Depth limit"];
    assert.deepEqual(
      controls.filter((control) => !reached.has(control)),
      [],
    );
  });

  test("fits a phone, and brings the outcome into view", async (t) => {
    const viewport = { width: 360, height: 700 };
    const app = await site.visit(t, { viewport, isMobile: true, hasTouch: true, reducedMotion: "reduce" });
    await app.page.getByRole("combobox", { name: "Examples" }).selectOption("Deep recursion");
    assert.equal(await app.run(), "Depth limit reached");
    assert.equal(await app.page.evaluate(() => document.documentElement.scrollWidth), viewport.width);
    await app.page.waitForFunction(
      () => document.getElementById("report").getBoundingClientRect().top < innerHeight - 200,
    );
  });

  test("works on the development server too", async (t) => {
    const server = await (await createServer({ root, logLevel: "error", server: { port: 0 } })).listen();
    const app = await site
      .visit(t, { address: server.resolvedUrls.local[0] })
      .finally(() => t.after(() => server.close()));
    assert.equal(await app.settled(), "Finished");
  });
});
