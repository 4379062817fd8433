import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { longBuiltin, project, terminal, vibes } from "./harness.mjs";

const [ctrlC, ctrlD, up] = ["\x03", "\x04", "\x1b[A"];

async function repl(t, flags = [], options = {}) {
  const screen = terminal(t, ["repl", ...flags], options);
  await screen.expect("vibes> ");
  /** Types the keys and Enter, and gives what is printed before the next prompt. */
  const enter = async (keys, prompt = "vibes> ") => {
    screen.type(`${keys}\r`);
    await screen.expect("\n");
    return (await screen.expect(prompt)).slice(0, -prompt.length);
  };
  return Object.assign(screen, { enter });
}

test("keeps variables and multi-line definitions, through errors too", async (t) => {
  const { enter } = await repl(t);
  assert.equal(await enter("rate = 1.5"), "=> 1.5\n");
  await enter("def double(n)", "...> ");
  await enter("n * 2", "...> ");
  await enter("end");
  assert.match(await enter("1 / 0"), /ZeroDivisionError/);
  assert.match(await enter("x = = 1"), /CompileError/);
  assert.equal(await enter("double(rate)"), "=> 3.0\n");
  assert.equal(await enter('print "open"'), "open\n=> nil\n");
});

test("obeys its commands", async (t) => {
  const screen = await repl(t);
  const { enter } = screen;
  assert.match(await enter(":help"), /:vars.*:functions.*:last_error.*:reset.*:quit/s);
  await enter('name = "Ada"');
  await enter("def add(a: int, b = 1) a + b end");
  const error = await enter('raise "oops"');
  assert.equal(await enter(":vars"), 'name = "Ada"\n');
  assert.match(await enter(":functions"), /^add\(a: int, b.*\)\n$/);
  assert.equal(await enter(":last_error"), error);
  assert.equal(await enter(":other"), "=> :other\n");
  await enter(":reset");
  assert.equal(await enter(":vars"), "No variables yet.\n");
  assert.match(await enter("add(1)"), /Error/);
  screen.type(":quit\r");
  assert.equal((await screen.exited).exitCode, 0);
});

test("Ctrl-C stops a loop or a long builtin, and the session lives on", async (t) => {
  const screen = await repl(t);
  await screen.enter("kept = 42");
  for (const endless of ["loop { }", longBuiltin, "begin; loop { }; rescue RuntimeError; retry; end"]) {
    screen.type(`puts "on" + "ward"; ${endless}\r`);
    await screen.expect("onward");
    screen.type(ctrlC);
    await screen.expect("Interrupted");
    await screen.expect("vibes> ");
    assert.equal(await screen.enter("kept"), "=> 42\n");
  }
});

test("Ctrl-C discards a half-typed entry, and Ctrl-D leaves", async (t) => {
  const screen = await repl(t);
  await screen.enter("if true", "...> ");
  screen.type(`junk${ctrlC}`);
  await screen.expect("vibes> ");
  assert.equal(await screen.enter("1 + 1"), "=> 2\n");
  screen.type(ctrlD);
  assert.equal((await screen.exited).exitCode, 0);
});

test("Tab completes variables, members and commands", async (t) => {
  const screen = await repl(t);
  await screen.enter('greeting = "hi"');
  for (const [typed, completed] of [
    ["greet", "ing"],
    [".bytesi", "ze"],
  ]) {
    screen.type(typed);
    await screen.expect(typed);
    screen.type("\t");
    await screen.expect(completed);
  }
  assert.equal(await screen.enter(""), "=> 2\n");
  screen.type(":last");
  await screen.expect(":last");
  screen.type("\t");
  await screen.expect("_error");
});

test("history outlives the process", async (t) => {
  const options = { env: { VIBES_HISTORY: join(project(), "history") } };
  await (await repl(t, [], options)).enter("6 * 7");
  assert.equal(await (await repl(t, [], options)).enter(up), "=> 42\n");
});

test("each entry has fresh steps, and modules come from the current folder", async (t) => {
  const cwd = project({ "lib.vibe": "def one\n  1\nend\n" });
  const { enter } = await repl(t, ["-step-quota", "1000"], { cwd });
  assert.match(await enter("loop { }"), /step quota exceeded/);
  await enter('require("lib")');
  assert.equal(await enter("one"), "=> 1\n");
});

test("from a pipe it prints no prompts, and reports an entry left unfinished", () => {
  const { status, stdout, stderr } = vibes(["repl"], { input: "\uFEFFx = [1,\r\n2]\r\n\r\nx.sum\r\nif x" });
  assert.deepEqual({ status, stdout }, { status: 0, stdout: "=> [1, 2]\n=> 3\n" });
  assert.match(stderr, /CompileError/);
});
