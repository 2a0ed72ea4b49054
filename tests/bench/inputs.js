// The benchmarks' inputs. They are left in target/bench, for a profiler.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/shell.js";
import { SHAPES } from "./shapes/index.js";
import { call } from "./tools.js";

export const folder = join(root, "target/bench");
mkdirSync(folder, { recursive: true });

/** Writes a text to a file. */
export function saved(name, text) {
  const path = join(folder, name);
  writeFileSync(path, text);
  return { name, path, text };
}

/** A generated program, at a multiple of its usual size. */
export function shape(name, scale) {
  const [generate, size] = SHAPES[name];
  return saved(`${name}-x${scale}`, generate(Math.ceil(size * scale)));
}

/** `clang -O2` but for vectorising, which Phiground does not attempt. */
export const CLANG_O2 = [
  "clang-22",
  "-w",
  "-O2",
  "-fno-vectorize",
  "-fno-slp-vectorize",
  "-ffp-contract=off",
];

/** The input without the `noinline` that clang puts on every function at `-O0`. */
export const inlinable = ({ name, text }) => saved(`${name}-inlinable.ll`, text.replaceAll(" noinline", ""));

/** LLVM IR in memory form, from a file of this folder. */
export function clang(file, ...flags) {
  const unoptimised = ["-w", "-O0", "-Xclang", "-disable-O0-optnone", "-ffp-contract=off"];
  const source = join(import.meta.dirname, file);
  return call(["clang-22", ...unoptimised, ...flags, "-S", "-emit-llvm", source, "-o", "-"]).stdout;
}

/** Returns the promoted form of an input, which `llc` needs since it does not promote. */
export const promoted = ({ name, path }) =>
  saved(`${name}-promoted`, call(["opt-22", "-S", "-passes=sroa,mem2reg", path]).stdout);

const mlirOpt = (flag, { path }) => call(["mlir-opt-22", flag, path]).stdout;

function rustc(file) {
  const source = join(import.meta.dirname, file);
  return call(["rustc", "--edition=2024", "--crate-type=lib", "--emit=llvm-ir=-", source]).stdout;
}

const RECIPES = {
  // mlir-opt promotes only in a graph of blocks.
  mlir: () => mlirOpt("--convert-scf-to-cf", shape("functions", 21)),
  generic: () => mlirOpt("--mlir-print-op-generic", shape("functions", 10)),
  "generic-small": () => mlirOpt("--mlir-print-op-generic", shape("functions", 0.05)),
  stb: () => clang("sources/stb.c"),
  "stb-debug": () => clang("sources/stb.c", "-g"),
  "c-small": () => clang("kernels/life.c"),
  "c-small-debug": () => clang("kernels/life.c", "-g"),
  "c++": () => clang("sources/containers.cpp"),
  rust: () => rustc("sources/collections.rs"),
};

const made = new Map();

/** Makes the input that `RECIPES` has under `name`, and returns it as `{ name, path, text }`. */
export function input(name) {
  if (!made.has(name)) made.set(name, saved(name, RECIPES[name]()));
  return made.get(name);
}
