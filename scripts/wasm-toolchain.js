// Finds or installs what builds the wasm. Tools go into a cache folder, never over the user's own.

import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { attempt, fail, findOnPath, outputOf, root, run } from "./shell.js";

const TARGET = "wasm32-unknown-unknown";
const CONDA_RUST = "1.96.0";
const WASM_PACK = "0.14";

const cache = join(homedir(), ".cache", "phiground");
const condaRust = join(cache, "conda");
const condaWasmPack = join(cache, "wasm-pack");
const cargoTools = join(cache, "tools");

/** Leaves a Rust with the wasm target, wasm-pack and wasm-bindgen on this process's PATH. */
export function useWasmToolchain() {
  const folders = [cargoTools, condaWasmPack, condaRust].map((prefix) => join(prefix, "bin"));
  process.env.PATH = [...folders, process.env.PATH].join(delimiter);

  ensureWasmTarget();
  ensureWasmPack();
  ensureWasmBindgen();
}

function ensureWasmTarget() {
  if (existsSync(outputOf("rustc", "--print", "target-libdir", "--target", TARGET))) return;
  if (attempt("rustup", "target", "add", TARGET)) return;
  if (installFromConda(condaRust, `rust=${CONDA_RUST}`, `rust-std-${TARGET}=${CONDA_RUST}`)) return;
  fail(`Phiground needs Rust with the ${TARGET} target. Install rustup (https://rustup.rs) or micromamba.`);
}

function ensureWasmPack() {
  // Versions of wasm-pack differ in their options, so the user's own serves only if it is the one that we test.
  if (outputOf("wasm-pack", "--version").startsWith(`wasm-pack ${WASM_PACK}.`)) return;
  // conda-forge has wasm-pack ready built, which saves minutes.
  if (installFromConda(condaWasmPack, `wasm-pack=${WASM_PACK}`)) return;
  installWithCargo(`wasm-pack@^${WASM_PACK}`, "wasm-pack");
}

function ensureWasmBindgen() {
  // The wasm-bindgen tool reads only what the very same version of the crate wrote.
  const version = lockedVersion("wasm-bindgen");
  if (outputOf("wasm-bindgen", "--version") === `wasm-bindgen ${version}`) return;
  installWithCargo(`wasm-bindgen-cli@${version}`, "wasm-bindgen");
}

/**
 * Makes an environment with these packages, and tells whether that worked. It needs micromamba.
 * @param {string} prefix
 * @param {string[]} packages
 */
function installFromConda(prefix, ...packages) {
  if (!findOnPath("micromamba")) return false;
  const options = ["--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge"];
  return attempt("micromamba", "create", ...options, ...packages);
}

/**
 * A debug build takes far less time to make, and these tools run for seconds either way.
 * @param {string} crate
 * @param {string} binary
 */
function installWithCargo(crate, binary) {
  run("cargo", "install", crate, "--bin", binary, "--locked", "--debug", "--root", cargoTools);
}

/** @param {string} crate */
function lockedVersion(crate) {
  const lock = readFileSync(join(root, "Cargo.lock"), "utf8");
  const entry = lock.match(new RegExp(`name = "${crate}"\\s+version = "(.+)"`));
  return entry?.[1] ?? fail(`Cargo.lock does not list ${crate}.`);
}
