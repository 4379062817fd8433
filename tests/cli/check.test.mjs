import assert from "node:assert/strict";
import { test } from "node:test";
import { Sandbox } from "vibescript-sandbox";
import { project, terminal, vibes } from "./harness.mjs";

const typo = 'total = 1\nputs "ran"\nputs totl\n';
const cwd = project({
  "good.vibe": 'require("lib/fees")\nputs fee(1)\n',
  "lib/fees.vibe": "def fee(n)\n  n\nend\n",
  "lib/typo.vibe": typo,
  "dead.vibe": "def f\n  return 1\n  2\nend\n",
  "notes.txt": "not a script (",
});

test("a correct script passes in silence, its modules included", () => {
  assert.deepEqual(vibes(["check", "good.vibe"], { cwd }), { status: 0, stdout: "", stderr: "" });
});

test("prints one path:line:column line for each finding under a folder", () => {
  const { status, stdout } = vibes(["check", "."], { cwd });
  assert.equal(status, 1);
  assert.match(stdout, /^dead\.vibe:3:3: warning: .*\nlib\/typo\.vibe:3:6: .*totl.*\n$/);
});

test("warnings alone pass", () => {
  assert.equal(vibes(["check", "dead.vibe"], { cwd }).status, 0);
});

test("-json gives the library's diagnostics, with their files", () => {
  const expected = new Sandbox().check(typo).map((diagnostic) => ({ file: "<stdin>", ...diagnostic }));
  assert.deepEqual(JSON.parse(vibes(["check", "-json", "-"], { input: typo }).stdout), expected);
  assert.equal(vibes(["check", "good.vibe", "--json"], { cwd }).stdout, "[]\n");
});

test("a file that cannot be read does not hide the others", () => {
  const files = { "a.vibe": Buffer.from([0xff, 0xfe]), "b.vibe": typo };
  const { status, stdout, stderr } = vibes(["check", "."], { cwd: project(files) });
  assert.equal(status, 1);
  assert.match(stderr, /a\.vibe is not UTF-8/);
  assert.match(stdout, /^b\.vibe:3:6: /);
});

test("a terminal also gets a code frame and a summary", async (t) => {
  const screen = terminal(t, ["check", "lib/typo.vibe"], { cwd });
  assert.match(await screen.expect("1 error, 0 warnings in 1 file"), /\n3 \| puts totl\n {2}\| {6}\^{4}/);
});
