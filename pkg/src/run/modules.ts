import type { Setup } from "../setup.js";
import { expectString } from "../validate.js";
import { isThenable, type Work } from "./work.js";

/** The source at `path` in the first place that has one. */
export function* findModule(places: Setup["modules"], path: string): Work<string | undefined> {
  for (const place of places) {
    let source: unknown;
    if (typeof place === "function") source = place(path);
    else if (Object.hasOwn(place, path)) source = place[path];
    if (isThenable(source)) source = yield source;
    if (source === undefined || source === null) continue;
    expectString(source, "a module's source");
    return source;
  }
  return undefined;
}
