import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Sandbox } from "vibescript-sandbox";
import { bin, longBuiltin, project, start, terminal, vibes } from "./harness.mjs";

const evaluate = (source, ...flags) => vibes(["run", ...flags, "-e", source]);
const printed = (stdout, stderr = "") => ({ status: 0, stdout, stderr });

test("runs a file, -e or standard input, and prints a result in its text form", () => {
  const source = 'puts "out"\nwarn "err"\n["a", 1, :b]';
  const expected = printed("out\n[a, 1, b]\n", "err\n");
  assert.deepEqual(vibes(["run", "a.vibe"], { cwd: project({ "a.vibe": source }) }), expected);
  assert.deepEqual(evaluate(source), expected);
  assert.deepEqual(vibes(["run", "-"], { input: source }), expected);
});

test("prints nothing for nil or an empty script, but does print false", () => {
  assert.deepEqual(evaluate("nil"), printed(""));
  assert.deepEqual(evaluate(""), printed(""));
  assert.deepEqual(evaluate("false"), printed("false\n"));
});

test("calls run, or -function, with the arguments as strings", () => {
  const functions = "def run(*args)\n  args.inspect\nend\ndef twice(text)\n  text * 2\nend\n";
  const cwd = project({ "a.vibe": functions, "b.vibe": `${functions}puts "top"\n` });
  assert.deepEqual(vibes(["run", "a.vibe", "1", "-stats", "--"], { cwd }), printed('["1", "-stats", "--"]\n'));
  assert.deepEqual(vibes(["run", "b.vibe"], { cwd }), printed("top\n"));
  assert.deepEqual(vibes(["run", "-function", "twice", "b.vibe", "21"], { cwd }), printed("2121\n"));
  assert.deepEqual(vibes(["run", "-e", functions, "--", "-x"]), printed('["-x"]\n'));
  assert.deepEqual(evaluate("-5.abs"), printed("5\n"));
});

test("a failure keeps the output, and shows the place, the line and the trace", () => {
  const cwd = project({ "a.vibe": 'def half(n)\n  n / 0\nend\nputs "before"\nhalf(4)\n' });
  const { status, stdout, stderr } = vibes(["run", "a.vibe"], { cwd });
  assert.deepEqual({ status, stdout }, { status: 1, stdout: "before\n" });
  assert.match(stderr, /^a\.vibe:2:\d+: ZeroDivisionError: .*\n2 \| {3}n \/ 0\n.*\^/);
  assert.match(stderr, /at half \(a\.vibe:2:\d+\)\n.*\(a\.vibe:5:1\)/);
});

test("a script that does not compile does not start", () => {
  const { status, stdout, stderr } = evaluate('puts "never"\nx = = 1');
  assert.deepEqual({ status, stdout }, { status: 1, stdout: "" });
  assert.match(stderr, /^<eval>:2:\d+: CompileError: /);
});

test("by default, long work just runs and runaway recursion is a short, clean error", () => {
  assert.deepEqual(evaluate("def fib(n)\n n < 2 ? n : fib(n - 1) + fib(n - 2)\nend\nfib(30)"), printed("832040\n"));
  const { status, stderr } = evaluate("def down(n)\n  down(n + 1)\nend\ndown(0)");
  assert.equal(status, 1);
  assert.match(stderr, /LimitError: recursion depth exceeded/);
  assert.match(stderr, /-recursion-limit raises this limit/);
  assert.ok(stderr.split("\n").length < 15, stderr);
});

test("-profile low gives the outcome and usage of the library's low", () => {
  const sources = [
    'puts "hi"\n(1..100).map { |n| n * n }.sum',
    "loop { }",
    's = "x"\nloop { s += s }',
    "def f\n  f\nend\nf",
    'line = "x" * 5000\nloop { puts line }',
    "def (",
  ];
  for (const source of sources) {
    const expected = JSON.parse(JSON.stringify(new Sandbox("low").run(source, { filename: "<eval>" })));
    const { status, stdout } = evaluate(source, "-profile", "low", "-json");
    assert.deepEqual(JSON.parse(stdout), expected);
    assert.equal(status, expected.ok ? 0 : 1);
  }
});

test("quota flags override the profile, in every spelling", () => {
  const limitOf = (source, ...flags) => JSON.parse(evaluate(source, "-json", ...flags).stdout).error?.limit;
  const bomb = 's = "x"\nloop { s += s }';
  assert.equal(limitOf("loop { }", "-step-quota", "500"), 500);
  assert.equal(limitOf("loop { }", "--step-quota=5_000", "--profile", "HIGH"), 5000);
  assert.equal(limitOf(bomb, "-memory-quota=2MiB"), 2 << 20);
  assert.equal(limitOf(bomb, "--memory-quota", "300000"), 300_000);
  assert.equal(limitOf("def f\n  f\nend\nf", "-recursion-limit", "40"), 40);
  assert.equal(limitOf("loop { puts 1 }", "-output-limit", "1kB"), 1000);
  assert.equal(limitOf("2_000_000.times { }", "-profile", "low"), 1_000_000);
  assert.equal(limitOf("2_000_000.times { }", "-profile", "low", "-step-quota", "-1"), undefined);
});

test("-stats reports the library's usage on standard error", () => {
  const source = "(1..50).map { |n| n * n }";
  const { steps } = new Sandbox("low").run(source).usage;
  const { stderr } = evaluate(source, "-stats", "-profile", "low");
  assert.match(stderr, new RegExp(`^steps: ${steps} of 1,000,000  peak memory: .* of 16 MiB  peak depth: `));
});

test("-json quotes the numbers that JSON would spoil", () => {
  const { value } = JSON.parse(evaluate("[2 ** 70, 1.0 / 0, 7]", "-json").stdout);
  assert.deepEqual(value, [String(2n ** 70n), "Infinity", 7]);
});

test("-check checks and runs nothing", () => {
  assert.deepEqual(evaluate('puts "ran"', "-check"), printed(""));
  const { status, stdout } = evaluate('puts "ran"\nputs totl', "-check");
  assert.equal(status, 1);
  assert.match(stdout, /^<eval>:2:6: .*totl.*\n$/);
});

test("output is unlimited, and none is lost at exit", () => {
  const { status, stdout } = evaluate('50_000.times { puts "x" * 99 }; nil');
  assert.deepEqual({ status, length: stdout.length }, { status: 0, length: 5_000_000 });
});

test("the two streams stay in order when they share a pipe", () => {
  const command = ['"$@" 2>&1', "sh", process.execPath, bin, "run", "-e", "puts 1\nwarn 2\nputs 3"];
  assert.equal(spawnSync("sh", ["-c", ...command], { encoding: "utf8" }).stdout, "1\n2\n3\n");
});

test("output streams while the script runs", async (t) => {
  const { child, stdout } = start(t, ["run", "-e", 'puts "one"\nputs "two"\nloop { }']);
  await stdout.expect("one\ntwo\n");
  assert.equal(child.exitCode, null);
});

test("a closed pipe ends the run quietly", async (t) => {
  const { child, stdout, stderr, exited } = start(t, ["run", "-e", 'loop { puts "y" }']);
  await stdout.expect("y\n");
  child.stdout.destroy();
  assert.deepEqual(await exited, [0, null]);
  assert.equal(stderr.text, "");
});

test("Ctrl-C stops a script inside a long builtin", async (t) => {
  const screen = terminal(t, ["run", "-e", `puts "started"\n${longBuiltin}`]);
  await screen.expect("started");
  screen.type("\x03");
  assert.equal((await screen.exited).signal, 2);
});

test("a byte order mark, CRLF and a missing final newline change nothing", () => {
  const clean = 'text = "a\nb"\nputs text.size\n1 / 0\n';
  const run = (contents) => vibes(["run", "a.vibe"], { cwd: project({ "a.vibe": contents }) });
  const expected = run(clean);
  assert.equal(expected.stdout, "3\n");
  assert.deepEqual(run(`\uFEFF${clean.trimEnd().replaceAll("\n", "\r\n")}`), expected);
});

test("a file whose lines end in CR alone is refused, not read as one comment", () => {
  const { status, stderr } = vibes(["run", "a.vibe"], { cwd: project({ "a.vibe": "# Greets.\rputs 1\r" }) });
  assert.equal(status, 1);
  assert.match(stderr, /a\.vibe ends its lines with CR alone/);
});

test("a script or module that is not UTF-8 says so", () => {
  const cwd = project({
    "latin.vibe": Buffer.from('puts "café"', "latin1"),
    "wide.vibe": Buffer.from("\uFEFFputs 1", "utf16le"),
  });
  for (const args of [["latin.vibe"], ["wide.vibe"], ["-e", 'require("latin")']]) {
    const { status, stderr } = vibes(["run", ...args], { cwd });
    assert.equal(status, 1);
    assert.match(stderr, /(latin|wide)\.vibe is not UTF-8/);
  }
});

test("modules come from the script's folder, then from each -module-path", () => {
  const named = (name, value) => `def ${name}\n  ${value}\nend\n`;
  const cwd = project({
    "app/main.vibe": 'require("a")\nrequire("b")\nrequire("deep/c")\nputs a + b\nc',
    "app/a.vibe": named("a", '"own "'),
    "one/a.vibe": named("a", '"shadowed "'),
    "one/b.vibe": named("b", '"first"'),
    "two/deep/c.vibe": named("c", "1 / 0"),
  });
  const { stdout, stderr } = vibes(["run", "-module-path", "one", "-module-path=two", "app/main.vibe"], { cwd });
  assert.equal(stdout, "own first\n");
  assert.match(stderr, /^two\/deep\/c\.vibe:2:/);
});

test("neither a path nor a symlink leads out of a module root", () => {
  const cwd = project({ "outside.vibe": 'puts "escaped"', "app/real.vibe": 'puts "inside"' });
  symlinkSync("../outside.vibe", join(cwd, "app/link.vibe"));
  symlinkSync("..", join(cwd, "app/up"));
  symlinkSync("real.vibe", join(cwd, "app/alias.vibe"));
  const load = (name) => vibes(["run", "-e", `require("${name}")\nnil`], { cwd: join(cwd, "app") });
  assert.deepEqual(load("alias"), printed("inside\n"));
  for (const name of ["link", "up/outside", "../outside", join(cwd, "outside")]) {
    const { status, stdout } = load(name);
    assert.deepEqual({ status, stdout }, { status: 1, stdout: "" });
  }
  assert.match(load("link").stderr, /leads out of the module roots/);
});

test("-watch follows the script and its modules, and rescues a run stuck in a loop", async (t) => {
  const cwd = project({ "main.vibe": 'require("lib")\nword' });
  const save = (name, contents) => {
    writeFileSync(join(cwd, "saving"), contents);
    renameSync(join(cwd, "saving"), join(cwd, name));
  };
  const { stdout, stderr } = start(t, ["run", "-watch", "main.vibe"], { cwd });
  await stderr.expect("watching");
  save("lib.vibe", 'def word\n  "first"\nend');
  await stdout.expect("first");
  save("lib.vibe", 'def word\n  puts "stuck"\n  loop { }\nend');
  await stdout.expect("stuck");
  save("main.vibe", '"mended"');
  assert.equal(await stdout.expect("mended\n"), "\nmended\n");
});
