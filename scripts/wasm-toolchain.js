// Finds or installs what builds the wasm. Tools go into a cache folder, never over the user's own.

import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { attempt, fail, findOnPath, outputOf, root, run } from "./shell.js";

const TARGET = "wasm32-unknown-unknown";
const CONDA_RUST = "1.96.0";
const WASM_PACK = "0.14";
const BINARYEN = "121";

const cache = join(homedir(), ".cache", "phiground");
const conda = join(cache, "conda");
const tools = join(cache, "tools");

/** Leaves a Rust with the wasm target, wasm-pack, wasm-bindgen and wasm-opt on this process's PATH. */
export function useWasmToolchain() {
  process.env.PATH = [join(tools, "bin"), join(conda, "bin"), process.env.PATH].join(delimiter);

  const hasTarget =
    existsSync(outputOf("rustc", "--print", "target-libdir", "--target", TARGET)) ||
    attempt("rustup", "target", "add", TARGET);
  const hasTools = findOnPath("wasm-pack") && findOnPath("wasm-opt");

  // conda-forge has the tools ready built, which saves minutes.
  if (findOnPath("micromamba") && !(hasTarget && hasTools)) installFromConda(hasTarget);
  else if (!hasTarget) {
    fail(`Phiground needs Rust with the ${TARGET} target. Install rustup (https://rustup.rs) or micromamba.`);
  }
  if (!findOnPath("wasm-pack")) installCrate(`wasm-pack@^${WASM_PACK}`, "wasm-pack");
  if (!findOnPath("wasm-opt")) run("npm", "install", "--global", "--prefix", tools, `binaryen@${BINARYEN}`);

  // The tool reads only what the very same version of the crate wrote.
  const version = lockedVersion("wasm-bindgen");
  if (outputOf("wasm-bindgen", "--version") !== `wasm-bindgen ${version}`) {
    installCrate(`wasm-bindgen-cli@${version}`, "wasm-bindgen");
  }
}

/** @param {boolean} hasRust */
function installFromConda(hasRust) {
  const rust = hasRust ? [] : [`rust=${CONDA_RUST}`, `rust-std-${TARGET}=${CONDA_RUST}`];
  const packages = [...rust, `wasm-pack=${WASM_PACK}`, `binaryen=${BINARYEN}`];
  run("micromamba", "create", "--yes", "--quiet", "--prefix", conda, "--channel", "conda-forge", ...packages);
}

/**
 * A debug build takes far less time to make, and these tools run for seconds either way.
 * @param {string} crate
 * @param {string} binary
 */
function installCrate(crate, binary) {
  run("cargo", "install", crate, "--bin", binary, "--locked", "--debug", "--root", tools);
}

/** @param {string} crate */
function lockedVersion(crate) {
  const lock = readFileSync(join(root, "Cargo.lock"), "utf8");
  const entry = lock.match(new RegExp(`name = "${crate}"\\s+version = "(.+)"`));
  return entry?.[1] ?? fail(`Cargo.lock does not list ${crate}.`);
}
