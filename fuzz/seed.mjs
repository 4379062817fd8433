// node fuzz/seed.mjs: gives the targets that read source a first corpus, made of the conformance cases.
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { readCases } from "../tests/support/cases.mjs";

const files = readdirSync(new URL("../tests/conformance", import.meta.url));
const sources = files.flatMap((file) => readCases(`conformance/${file}`)).map(({ source }) => source);

for (const target of ["parse", "run"]) {
  const folder = new URL(`corpus/${target}/`, import.meta.url);
  mkdirSync(folder, { recursive: true });
  for (const [number, source] of sources.entries()) writeFileSync(new URL(`case-${number}`, folder), source);
}
