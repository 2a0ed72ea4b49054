// Builds crates/wasm into crates/wasm/pkg.

import { homedir } from "node:os";
import { join } from "node:path";
import { outputOf, root, run } from "./shell.js";
import { TARGET, useWasmToolchain } from "./wasm-toolchain.js";

useWasmToolchain();

// Panic messages name source files, which would publish the layout of the building machine.
const publicNames = [
  [process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "cargo"],
  [outputOf("rustc", "--print", "sysroot"), "rust"],
  [root, "phiground"],
];
const flags = [
  ...publicNames.map(([path, name]) => `--remap-path-prefix=${path}=${name}`),
  // LLVM would merge a large function into its only caller, and the page's starter would have to carry it.
  "-Cllvm-args=-inline-max-stacksize=64",
];
process.env.CARGO_ENCODED_RUSTFLAGS = flags.join("\x1f");

// Other flags, and perhaps another compiler, would evict the native build from a shared folder.
const folder = "target/wasm";
run(
  "cargo",
  "build",
  "-p",
  "phiground-wasm",
  "--release",
  "--locked",
  "--target",
  TARGET,
  "--target-dir",
  folder,
);

const built = `${folder}/${TARGET}/release/phiground_wasm.wasm`;
const options = [
  "--target=web",
  "--out-name=phiground",
  "--remove-name-section",
  "--remove-producers-section",
];
run("wasm-bindgen", built, "--out-dir=crates/wasm/pkg", ...options);
