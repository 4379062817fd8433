import { type Capabilities, Sandbox } from "vibescript-sandbox/lazy";
import { parseInput, type Setup } from "../setup.js";
import { shop } from "./shop.js";

/** Throws, in words fit to show, when the input or a limit is one that a sandbox refuses. */
export function sandboxFor({ input, profile, overrides }: Setup): Sandbox {
  const globals = parseInput(input);
  const capabilities: Capabilities = Object.hasOwn(globals, "shop") ? {} : { shop };
  return new Sandbox({ profile, ...overrides, globals, capabilities });
}
