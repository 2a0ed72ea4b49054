// Finds or installs what builds the wasm. Tools go into a cache folder, never over the user's own.

import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { attempt, fail, findOnPath, outputOf, root, run } from "./shell.js";

export const TARGET = "wasm32-unknown-unknown";
const CONDA_RUST = "1.96.0";

const cache = join(homedir(), ".cache", "phiground");
const conda = join(cache, "conda");
const tools = join(cache, "tools");

/** Leaves a Rust with the wasm target, and wasm-bindgen, on this process's PATH. */
export function useWasmToolchain() {
  process.env.PATH = [join(tools, "bin"), join(conda, "bin"), process.env.PATH].join(delimiter);

  const hasTarget =
    existsSync(outputOf("rustc", "--print", "target-libdir", "--target", TARGET)) ||
    attempt("rustup", "target", "add", TARGET);
  if (!hasTarget) installRustFromConda();

  // The tool reads only what the very same version of the crate wrote.
  const version = lockedVersion("wasm-bindgen");
  if (outputOf("wasm-bindgen", "--version") !== `wasm-bindgen ${version}`) {
    // A debug build takes far less time to make, and the tool runs for seconds either way.
    const options = ["--bin", "wasm-bindgen", "--locked", "--debug", "--root", tools];
    run("cargo", "install", `wasm-bindgen-cli@${version}`, ...options);
  }
}

function installRustFromConda() {
  if (!findOnPath("micromamba")) {
    fail(`Phiground needs Rust with the ${TARGET} target. Install rustup (https://rustup.rs) or micromamba.`);
  }
  const packages = [`rust=${CONDA_RUST}`, `rust-std-${TARGET}=${CONDA_RUST}`];
  run("micromamba", "create", "--yes", "--quiet", "--prefix", conda, "--channel", "conda-forge", ...packages);
}

/** @param {string} crate */
function lockedVersion(crate) {
  const lock = readFileSync(join(root, "Cargo.lock"), "utf8");
  const entry = lock.match(new RegExp(`name = "${crate}"\\s+version = "(.+)"`));
  return entry?.[1] ?? fail(`Cargo.lock does not list ${crate}.`);
}
