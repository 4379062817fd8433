// Installing from a git URL builds the package from its sources.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { root } from "../../scripts/lib/shell.mjs";
import { targetFolder } from "../../scripts/lib/wasm.mjs";
import { createProject, execute, healthy, temporaryFolder } from "./consumer.mjs";

/** A repository with one commit: the working tree as it stands, less what git ignores. */
async function snapshotRepository() {
  const repository = await temporaryFolder();
  await execute(repository, "git", ["init", "--bare"]);
  const git = [
    "--git-dir",
    repository,
    "--work-tree",
    root,
    "-c",
    "user.name=Test",
    "-c",
    "user.email=test@example.com",
  ];
  await execute(root, "git", [...git, "add", "--all"]);
  await execute(root, "git", [...git, "commit", "--no-gpg-sign", "--no-verify", "--message", "Snapshot"]);
  return `git+${pathToFileURL(repository)}`;
}

test("the library and npx vibes work when installed from a git URL", async () => {
  // The same steps as a release build, without its minutes of optimizing and of compiling dependencies.
  const env = { VIBESCRIPT_BUILD: "quick", CARGO_TARGET_DIR: targetFolder };
  const project = await createProject(join(import.meta.dirname, "app"), await snapshotRepository(), env);
  assert.deepEqual(JSON.parse(await execute(project, "node", ["server.js"])), healthy);
  assert.equal(await execute(project, "npx", ["--no", "--", "vibes", "run", "-e", "6 * 7"]), "42\n");
});
