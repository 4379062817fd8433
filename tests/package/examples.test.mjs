import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { root } from "../../scripts/lib/shell.mjs";

const node = (args, input) => execFileSync(process.execPath, args, { cwd: root, encoding: "utf8", input });

const expectations = {
  "tenant-pricing": [
    /^acme: 47\.60 USD in \d+ steps$/m,
    /^typo: not saved.*line 2.*money/m,
    /^slow: list price.*line 2: step quota/m,
  ],
  "formula-column": [
    /^pirce.*columns 1 to 6.*price/m,
    /1\.5 in the first row, and 10 rows failed/,
    /and 0 rows failed/,
    /^overtaken.*aborted/m,
  ],
  "agent-approvals": [
    /def accounts\.remove\(id: int\)/,
    /sent back.*remove/,
    /script: removed Old test account/,
    /ends as denied, leaving accounts 1,3/,
  ],
};

for (const [name, patterns] of Object.entries(expectations)) {
  test(`examples/${name}.mjs`, () => {
    const output = node([`examples/${name}.mjs`]);
    for (const pattern of patterns) assert.match(output, pattern);
  });
}

// A line of the form `expression; // value` is a claim.
for (const page of ["README.md", "docs/embedding.md", "docs/limits.md"]) {
  test(`the JavaScript in ${page} does what it says`, () => {
    const blocks = [...readFileSync(`${root}/${page}`, "utf8").matchAll(/^```js\n(.*?)^```$/gms)].map(
      ([, code]) => code,
    );
    const claim = (code) =>
      code.replace(/^import .*\n/gm, "").replace(/^(?!const |\s)(.+); \/\/ (.+)$/gm, "assert.deepEqual($1, $2);");
    const program = `import assert from "node:assert/strict";
      import { CapabilityError, capability, configure, float, Money, profiles, Sandbox, Unlimited } from "vibescript-sandbox";
      ${blocks.map((code) => `{\n${claim(code)}}`).join("\n")}`;
    assert.match(program, /assert\.deepEqual/);
    node(["--input-type=module"], program);
  });
}
