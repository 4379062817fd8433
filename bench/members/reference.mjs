// The builtins, as the generated reference lists them. A test keeps that in step with the declarations.
import { readdirSync, readFileSync } from "node:fs";

const folder = new URL("../../docs/reference/", import.meta.url);

/** Every member of every kind, as `{ section, name, needsArguments, needsBlock }`. A section is "page: heading". */
export function declaredMembers() {
  const members = [];
  for (const file of readdirSync(folder)) {
    const [, generated = ""] = readFileSync(new URL(file, folder), "utf8").split("<!-- The rest is generated");
    const onThisPage = new Map();
    for (const text of generated.split(/^## /m).slice(1)) {
      const section = `${file.replace(".md", "")}: ${text.split(/\r?\n/, 1)}`;
      const shared = text.match(/^As above: (.*)/m)?.[1] ?? "";
      for (const [, name] of shared.matchAll(/`(.+?)`/g)) members.push({ ...onThisPage.get(name), section });
      for (const [, name, signature] of text.matchAll(/^### `(.+)`\s+`(.+?)`/gm)) {
        const needs = { needsArguments: /\(\w+: /.test(signature), needsBlock: signature.includes("} ->") };
        onThisPage.set(name, { name, ...needs });
        members.push({ section, name, ...needs });
      }
    }
  }
  return members;
}
