import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { project, vibes } from "./harness.mjs";

const messy = "def f(n)   \n# halve it\n      n / 2\n  end";
const tidy = "def f(n)\n  # halve it\n  n / 2\nend\n";
const fromWindows = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
const read = (cwd, name) => readFileSync(join(cwd, name), "utf8");

test("prints the formatted script and leaves the file alone", () => {
  const cwd = project({ "a.vibe": messy });
  assert.deepEqual(vibes(["fmt", "a.vibe"], { cwd }), { status: 0, stdout: tidy, stderr: "" });
  assert.equal(read(cwd, "a.vibe"), messy);
  assert.equal(vibes(["fmt", "-"], { input: fromWindows(messy) }).stdout, tidy);
});

test("-check lists what would change, and -w changes it, keeping line endings and byte order marks", () => {
  const cwd = project({ "a.vibe": messy, "b/c.vibe": fromWindows(messy), "d.vibe": fromWindows(tidy) });
  assert.deepEqual(vibes(["fmt", "-check", "."], { cwd }), { status: 1, stdout: "a.vibe\nb/c.vibe\n", stderr: "" });
  assert.deepEqual(vibes(["fmt", "-w", "."], { cwd }), { status: 0, stdout: "", stderr: "" });
  assert.equal(read(cwd, "a.vibe"), tidy);
  assert.equal(read(cwd, "b/c.vibe"), fromWindows(tidy));
  assert.equal(vibes(["fmt", "-check", "."], { cwd }).status, 0);
});

test("a file with a syntax error is reported and never rewritten", () => {
  const broken = "def f\n      x = = 1\nend\n";
  const cwd = project({ "a.vibe": broken, "b.vibe": messy });
  const { status, stderr } = vibes(["fmt", "-w", "."], { cwd });
  assert.equal(status, 1);
  assert.match(stderr, /^a\.vibe:2:\d+: /);
  assert.equal(read(cwd, "a.vibe"), broken);
  assert.equal(read(cwd, "b.vibe"), tidy);
});
