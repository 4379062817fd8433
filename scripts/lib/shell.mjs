// Running other programs from the root of the checkout.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";

export const root = resolve(import.meta.dirname, "../..");

/** Puts a folder first on the PATH of every program run from here on. @param {string} folder */
export function prependPath(folder) {
  process.env.PATH = folder + delimiter + process.env.PATH;
}

/** The full path of the first of these programs that is on PATH. @param {string[]} names */
export function which(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** Progress goes to stderr, which leaves stdout to the command that the user asked for. @param {string} message */
export function announce(message) {
  console.error(`» ${message}`);
}

/** @param {string} message @returns {never} */
export function fail(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}

/** @typedef {{ cwd?: string, env?: Record<string, string> }} Options */

/** Runs a program and says whether it succeeded. @param {string} program @param {string[]} args @param {Options} options */
export function attempt(program, args, { cwd = root, env } = {}) {
  const { status, error } = spawnSync(program, args, { cwd, env: { ...process.env, ...env }, stdio: ["ignore", 2, 2] });
  if (error) console.error(error.message);
  return status === 0;
}

/** Runs a program that must succeed. @param {string} program @param {string[]} args @param {Options} [options] */
export function run(program, args, options) {
  if (!attempt(program, args, options)) fail(`failed: ${[program, ...args].join(" ")}`);
}

/**
 * Gives the terminal to a Node program, and exits as it does.
 * @param {string} script @param {string[]} args @param {string} cwd @returns {never}
 */
export function handOver(script, args, cwd = root) {
  // Ctrl-C reaches both processes, and only the program knows whether it means "quit".
  process.on("SIGINT", () => {});
  process.exit(spawnSync(process.execPath, [join(root, script), ...args], { cwd, stdio: "inherit" }).status ?? 1);
}
