// Builds crates/wasm into crates/wasm/pkg, with wasm-pack.

import { rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { outputOf, root, run } from "./shell.js";
import { useWasmToolchain } from "./wasm-toolchain.js";

useWasmToolchain();

// Panic messages name source files, which would publish the layout of the building machine.
const publicNames = [
  [process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "cargo"],
  [outputOf("rustc", "--print", "sysroot"), "rust"],
  [root, "phiground"],
];
const flags = [
  ...publicNames.map(([path, name]) => `--remap-path-prefix=${path}=${name}`),
  // The profile strips the module, but wasm-bindgen reads this section to learn which features it may use.
  "-Clink-arg=--keep-section=target_features",
];
process.env.CARGO_ENCODED_RUSTFLAGS = flags.join("\x1f");

// Other flags, and perhaps another compiler, would evict the native build from a shared folder.
process.env.CARGO_TARGET_DIR = join(root, "target", "wasm");

const options = [
  "--target=web",
  "--profile=wasm",
  "--out-name=phiground",
  // The package.json in the project's root describes the package.
  "--no-pack",
  // Without these two, wasm-pack would download wasm-bindgen and wasm-opt from GitHub.
  "--mode=no-install",
  "--no-opt",
];
run("wasm-pack", "build", "crates/wasm", ...options, "--", "--locked");

// wasm-pack has git ignore its output. npm obeys that file too, and would pack no wasm.
rmSync(join(root, "crates/wasm/pkg/.gitignore"));
