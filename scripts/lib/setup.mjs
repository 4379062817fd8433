// Installs what is missing, at pinned versions. Nothing but Chromium goes outside the checkout and the cache folder.
import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { announce, attempt, fail, prependPath, root, run, which } from "./shell.mjs";
import { whenStale } from "./stamp.mjs";

export const WASM_TARGET = "wasm32-unknown-unknown";
const RUST_VERSION = "1.100.1";
/** Must equal the version of the crate in Cargo.toml. */
const WASM_BINDGEN_VERSION = "0.2.132";

const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "vibescript-sandbox");
const rustFolder = join(cache, `rust-${RUST_VERSION}`);
const wasmBindgenFolder = join(cache, `wasm-bindgen-${WASM_BINDGEN_VERSION}`);

for (const folder of [rustFolder, wasmBindgenFolder]) prependPath(join(folder, "bin"));
prependPath(join(root, "node_modules/.bin"));
Object.assign(process.env, { DO_NOT_TRACK: "1", DENO_NO_UPDATE_CHECK: "1", WRANGLER_SEND_METRICS: "false" });

/** Installs the npm packages that the lock file in `folder` lists. */
export function ensurePackages(folder = ".") {
  return whenStale({ stamp: `${folder}/node_modules/.stamp`, inputs: [`${folder}/package-lock.json`] }, () => {
    announce("Installing npm packages");
    const flags = ["--include=dev", "--no-save", "--no-audit", "--no-fund", "--no-update-notifier"];
    // The root's `prepare` script is this build. The other flags undo what an outer npm command passes down.
    flags.push(`--ignore-scripts=${folder === "."}`, "--no-global", "--no-dry-run");
    run("npm", ["install", ...flags], { cwd: join(root, folder) });
  });
}

function installRustWithRustup() {
  if (!which("rustup")) return false;
  const home = join(cache, "rustup");
  const parts = ["--profile", "minimal", "--component", "clippy,rustfmt", "--target", WASM_TARGET];
  const args = ["toolchain", "install", RUST_VERSION, ...parts, "--no-self-update"];
  if (!attempt("rustup", args, { env: { RUSTUP_HOME: home, RUST_BACKTRACE: "0" } })) return false;
  const toolchain = readdirSync(join(home, "toolchains")).find((name) => name.startsWith(RUST_VERSION));
  symlinkSync(join(home, "toolchains", String(toolchain)), rustFolder, "junction");
  return true;
}

function installRustWithConda() {
  const conda = which("micromamba", "mamba", "conda");
  if (!conda) return false;
  announce("Using conda-forge's Rust, since rustup's cannot be had");
  const packages = [`rust=${RUST_VERSION}`, `rust-std-${WASM_TARGET}=${RUST_VERSION}`];
  return attempt(conda, ["create", "-yq", "-p", rustFolder, "--override-channels", "-c", "conda-forge", ...packages]);
}

/** Installs Rust with its WebAssembly target, and the wasm-bindgen commands. */
export function ensureRust() {
  if (!["bin/cargo", `lib/rustlib/${WASM_TARGET}`].every((path) => existsSync(join(rustFolder, path)))) {
    announce(`Installing Rust ${RUST_VERSION} into ${rustFolder}`);
    rmSync(rustFolder, { recursive: true, force: true });
    mkdirSync(cache, { recursive: true });
    if (!installRustWithRustup() && !installRustWithConda()) {
      fail(
        `could not install Rust ${RUST_VERSION} with the ${WASM_TARGET} target. Install rustup (https://rustup.rs) ` +
          "or micromamba (https://mamba.readthedocs.io), then run this command again.",
      );
    }
  }
  if (!existsSync(join(wasmBindgenFolder, "bin/wasm-bindgen"))) {
    announce(`Installing wasm-bindgen ${WASM_BINDGEN_VERSION} into ${wasmBindgenFolder}`);
    // A debug build compiles in a fraction of the time, and its work is brief.
    const flags = ["--locked", "--debug", "--no-default-features", "--quiet", "--root", wasmBindgenFolder];
    const args = ["install", `wasm-bindgen-cli@${WASM_BINDGEN_VERSION}`, ...flags];
    if (!attempt("cargo", args, { env: { CARGO_PROFILE_DEV_DEBUG: "0" } })) {
      fail(
        "could not build wasm-bindgen-cli. It needs crates.io and a C linker (Debian: apt install build-essential).",
      );
    }
  }
}

export function findChromium() {
  return process.env.CHROMIUM || which("chromium", "chromium-browser", "google-chrome");
}

/** Installs Chromium and ChromeDriver from Debian's packages, when they are not on PATH and we are root. */
export function ensureChromium() {
  if (findChromium() && which("chromedriver")) return;
  if (process.getuid?.() === 0 && which("apt-get")) {
    announce("Installing Chromium and ChromeDriver");
    const options = { env: { DEBIAN_FRONTEND: "noninteractive" } };
    attempt("apt-get", ["update", "-qq"], options);
    if (attempt("apt-get", ["install", "-yqq", "--no-install-recommends", "chromium", "chromium-driver"], options))
      return;
  }
  fail("chromium and chromedriver must be on PATH (Debian: sudo apt install chromium chromium-driver).");
}
