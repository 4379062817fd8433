import assert from "node:assert/strict";
import { test } from "node:test";
import { profileNames, profiles } from "vibescript-sandbox";
import { manifest, project, terminal, vibes } from "./harness.mjs";

test("--version prints the package's version", () => {
  assert.deepEqual(vibes(["--version"]), { status: 0, stdout: `vibes ${manifest.version}\n`, stderr: "" });
});

test("--help lists the commands and the library's ladder", () => {
  const { status, stdout } = vibes(["--help"]);
  assert.equal(status, 0);
  for (const command of ["run", "test", "repl", "check", "fmt"])
    assert.match(stdout, new RegExp(`^  ${command} `, "m"));
  for (const name of profileNames()) {
    const depth = profiles[name].recursionLimit.toLocaleString("en-US");
    assert.match(stdout, new RegExp(`^  ${name} .* ${depth}$`, "m"));
  }
  assert.match(stdout, /xhigh \(default\) +unlimited +unlimited/);
});

test("a command's help lists its flags, however it is asked for", () => {
  const { status, stdout } = vibes(["run", "--help"]);
  assert.equal(status, 0);
  assert.match(stdout, /-step-quota N/);
  assert.equal(vibes(["help", "run"]).stdout, stdout);
  assert.match(vibes(["fmt", "-h"]).stdout, /^Usage: vibes fmt/);
});

const cwd = project({ "a.vibe": "1\n", "lib.vibe": "def helper\n  1\nend\n" });
const mistakes = [
  [[], /Usage: vibes COMMAND/],
  [["launch"], /unknown command "launch"; the commands are run, test/],
  [["a.vibe"], /vibes run a\.vibe/],
  [["run"], /name a script/],
  [["run", "missing.vibe"], /cannot read missing\.vibe: no such file/],
  [["run", "-fast", "a.vibe"], /unknown flag -fast/],
  [["run", "-profile"], /-profile needs a value/],
  [["run", "-stats=yes", "a.vibe"], /-stats takes no value/],
  [["run", "-profile", "huge", "a.vibe"], /unknown profile "huge"; choose from low, medium, high, xhigh/],
  [["run", "-step-quota", "lots", "a.vibe"], /-step-quota takes a whole number/],
  [["run", "-step-quota", "-2", "a.vibe"], /-step-quota takes a whole number/],
  [["run", "-memory-quota", "16 parsecs", "a.vibe"], /-memory-quota takes bytes/],
  [["run", "-recursion-limit", "2000000", "a.vibe"], /-recursion-limit 2000000: /],
  [["run", "-module-path", "nowhere", "a.vibe"], /module path nowhere/],
  [["run", "a.vibe", "-profile", "low"], /flags go before the script/],
  [["run", "lib.vibe"], /no function "run"; -function can call helper/],
  [["run", "-watch", "-e", "1"], /-watch needs a file/],
  [["test", "-run", "("], /-run: Invalid regular expression/],
  [["check"], /name a file or a folder/],
  [["fmt", "-w", "-check", "a.vibe"], /cannot be used together/],
  [["repl", "a.vibe"], /repl takes no file/],
];
for (const [args, message] of mistakes) {
  test(`"vibes ${args.join(" ")}" is wrong usage`, () => {
    const { status, stdout, stderr } = vibes(args, { cwd });
    assert.match(stderr, message);
    assert.deepEqual({ status, stdout }, { status: 2, stdout: "" });
  });
}

test("colour follows the terminal and NO_COLOR", async (t) => {
  const args = ["run", "-e", "1 / 0"];
  const hasColour = async (env) => {
    const screen = terminal(t, args, { env });
    await screen.expect("ZeroDivisionError");
    return screen.raw.includes("\x1b[");
  };
  assert.equal(await hasColour({}), true);
  assert.equal(await hasColour({ NO_COLOR: "1" }), false);
  assert.equal(vibes(args).stderr.includes("\x1b["), false);
});
