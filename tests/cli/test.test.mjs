import assert from "node:assert/strict";
import { test } from "node:test";
import { project, vibes } from "./harness.mjs";

const cwd = project({
  "cart.vibe": "def total(prices)\n  prices.sum\nend\n",
  "cart_test.vibe": `def test_sums
  assert require("cart").total([1, 2]) == 3
end

def test_empty
  puts "a clue"
  assert require("cart").total([]) == 1, "an empty cart costs 1"
end

def helper
  raise "not a test"
end
`,
  "state/fresh_test.vibe": `class Counter
  @@count = 0
  def self.bump
    @@count += 1
  end
end
def test_one
  assert Counter.bump == 1
end
def test_two
  assert Counter.bump == 1
end
`,
  "node_modules/other_test.vibe": "def test_foreign\n  assert false\nend\n",
});

test("runs every test_* function under the current folder, each from fresh state", () => {
  const { status, stdout } = vibes(["test"], { cwd });
  assert.equal(status, 1);
  assert.deepEqual(stdout.match(/^(ok|FAIL).*/gm), [
    "ok   cart_test.vibe: test_sums",
    "FAIL cart_test.vibe: test_empty",
    "ok   state/fresh_test.vibe: test_one",
    "ok   state/fresh_test.vibe: test_two",
  ]);
  assert.match(stdout, /a clue\nFAIL.*\n +cart_test\.vibe:7:\d+: AssertionError: an empty cart costs 1/);
  assert.match(stdout, /4 tests: 3 passed, 1 failed\n$/);
});

test("paths and -run choose the tests", () => {
  assert.match(vibes(["test", "state"], { cwd }).stdout, /2 tests: 2 passed/);
  const { status, stdout } = vibes(["test", "cart_test.vibe", "state", "-run", "sums|one$"], { cwd });
  assert.equal(status, 0);
  assert.match(stdout, /2 tests: 2 passed/);
});

test("finding nothing to run is a failure", () => {
  const unmatched = vibes(["test", "-run", "nothing"], { cwd });
  assert.deepEqual(
    [unmatched.status, unmatched.stderr],
    [1, "vibes: no test_* functions matching /nothing/ in 2 files\n"],
  );
  const empty = vibes(["test"], { cwd: project() });
  assert.deepEqual([empty.status, empty.stderr], [1, "vibes: no *_test.vibe files in .\n"]);
});

test("a broken file or a spent quota fails alone", () => {
  const files = {
    "a_test.vibe": "def test_broken(\n",
    "b_test.vibe": "def test_spins\n  loop { }\nend\ndef test_after\n  nil\nend\n",
  };
  const { status, stdout } = vibes(["test", "-profile", "low"], { cwd: project(files) });
  assert.equal(status, 1);
  assert.match(stdout, /FAIL a_test\.vibe\n.*CompileError/);
  assert.match(stdout, /FAIL b_test\.vibe: test_spins\n.*step quota exceeded/);
  assert.match(stdout, /ok {3}b_test\.vibe: test_after/);
});

test("a test that relies on a top-level require is told why it fails", () => {
  const files = { "lib.vibe": "def one\n  1\nend\n", "a_test.vibe": 'require("lib")\ndef test_one\n  one\nend\n' };
  assert.match(vibes(["test"], { cwd: project(files) }).stdout, /hint: tests do not run top-level statements/);
});
