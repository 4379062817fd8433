import { realpathSync, statSync } from "node:fs";
import { isAbsolute, join, relative, sep } from "node:path";
import { CapabilityError } from "vibescript-sandbox";
import type { Arguments } from "./arguments.js";
import { readFile, withFile } from "./files.js";
import { CommandError, UsageError } from "./status.js";

/** The folders given with `-module-path`. */
export function modulePathsFrom(given: Arguments): string[] {
  const folders = given.all("module-path");
  for (const folder of folders) {
    if (!withFile("use the module path", folder, () => statSync(folder)).isDirectory()) {
      throw new UsageError(`the module path ${folder} is not a folder`);
    }
  }
  return folders;
}

/** Finds the files that `require` names, in the first root that has them. */
export class ModuleRoots {
  /** Told of every path before it is looked at, whether or not a file is there. */
  onLookup?: (path: string) => void;
  readonly #roots: string[];
  readonly #paths = new Map<string, string>();

  constructor(roots: string[]) {
    this.#roots = roots;
  }

  /** A sandbox's `modules` option. The sandbox has normalized the name, so only links can escape. */
  readonly load = (name: string): string | undefined => {
    for (const root of this.#roots) {
      const path = join(root, name);
      this.onLookup?.(path);
      if (!isFile(path)) continue;
      if (!this.#roots.some((allowed) => contains(allowed, path))) {
        throw new CapabilityError(`${path} is a link that leads out of the module roots`);
      }
      this.#paths.set(name, path);
      try {
        return readFile(path).text;
      } catch (error) {
        throw error instanceof CommandError ? new CapabilityError(error.message) : error;
      }
    }
    return undefined;
  };

  /** The path on disk of a file that an error names. */
  pathOf(file: string): string {
    return this.#paths.get(file) ?? file;
  }
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function contains(folder: string, path: string): boolean {
  const route = relative(realpathSync(folder), realpathSync(path));
  return route.split(sep)[0] !== ".." && !isAbsolute(route);
}
