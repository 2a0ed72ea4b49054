// Builds crates/wasm into crates/wasm/pkg.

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
const flags = publicNames.map(([path, name]) => `--remap-path-prefix=${path}=${name}`);
process.env.CARGO_ENCODED_RUSTFLAGS = flags.join("\x1f");

// Other flags, and perhaps another compiler, would evict the native build from a shared folder.
process.env.CARGO_TARGET_DIR = join(root, "target", "wasm");

const options = ["--target=web", "--release", "--no-pack", "--mode=no-install", "--out-name=phiground"];
run("wasm-pack", "build", "crates/wasm", ...options, "--", "--locked");

// With this file in place, `npm pack` would leave the wasm out.
rmSync(join(root, "crates/wasm/pkg/.gitignore"));
