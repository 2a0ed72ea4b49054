// The programs that are timed, and those that make their inputs.

import { spawnSync } from "node:child_process";
import { join, resolve } from "node:path";
import { root } from "../../scripts/shell.js";

export const phiground = resolve(process.env.PHIGROUND ?? join(root, "target/release/phiground"));

export const nativeCompile = join(root, "target/release/examples/compile");

/** The Debian package of each program. */
const PACKAGES = {
  "mlir-opt-22": "mlir-22-tools",
  "opt-22": "llvm-22",
  "llc-22": "llvm-22",
  "clang-22": "clang-22 libstb-dev g++",
  cc: "gcc",
  time: "time",
};

/** Runs a command, and throws unless it succeeds. */
export function call([program, ...args], options = {}) {
  const result = spawnSync(program, args, { encoding: "utf8", maxBuffer: 2 ** 30, ...options });
  const advice = program in PACKAGES ? `\nOn Debian or Ubuntu: apt install ${PACKAGES[program]}` : "";
  if (result.error?.code === "ENOENT") throw new Error(`${program} is missing.${advice}`);
  if (result.error || result.status !== 0) {
    const cause = result.error?.message ?? result.stderr?.slice(0, 500) ?? `exit status ${result.status}`;
    throw new Error(`${program} ${args.join(" ")} failed: ${cause}${advice}`);
  }
  return result;
}
