import { type Diagnostic, Sandbox } from "vibescript-sandbox";
import type { Arguments } from "./arguments.js";
import { forEachSource, type Source, scriptsIn } from "./files.js";
import { ownScriptLimits } from "./limits.js";
import { ModuleRoots, modulePathsFrom } from "./modules.js";
import { describeDiagnostics } from "./report.js";
import { Status } from "./status.js";
import { paint, stdout } from "./streams.js";
import { plural } from "./text.js";

export async function main(given: Arguments): Promise<Status> {
  const modulePaths = modulePathsFrom(given);
  const checker = new Checker(given.has("json"));
  const status = await forEachSource(scriptsIn(given), (source) => {
    const modules = new ModuleRoots([source.folder, ...modulePaths]);
    return checker.check(new Sandbox({ ...ownScriptLimits, modules: modules.load }), source);
  });
  checker.finish();
  return status;
}

/** Prints the diagnostics of one file after another, as lines or as one JSON array. */
export class Checker {
  readonly #asJson: boolean;
  readonly #found: (Diagnostic & { file: string })[] = [];
  #files = 0;

  constructor(asJson: boolean) {
    this.#asJson = asJson;
  }

  check(sandbox: Sandbox, source: Source): Status {
    const diagnostics = sandbox.check(source.text, { filename: source.name });
    this.#files++;
    for (const diagnostic of diagnostics) this.#found.push({ file: source.name, ...diagnostic });
    if (!this.#asJson) stdout.write(describeDiagnostics(diagnostics, source, stdout));
    return diagnostics.some(isError) ? Status.failure : Status.ok;
  }

  finish(): void {
    if (this.#asJson) {
      stdout.write(`${JSON.stringify(this.#found)}\n`);
    } else if (stdout.isTerminal) {
      const errors = this.#found.filter(isError).length;
      const counts = `${plural(errors, "error")}, ${plural(this.#found.length - errors, "warning")}`;
      const summary = `${counts} in ${plural(this.#files, "file")}`;
      stdout.write(`${paint(stdout, errors > 0 ? "red" : "green", summary)}\n`);
    }
  }
}

function isError({ severity }: Diagnostic): boolean {
  return severity === "error";
}
