// `npm run bench -- [--no-build] [SUITE...]`. docs/performance.md describes the suites.

import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { fail, run } from "../../scripts/shell.js";
import { node } from "./api.js";
import { breadth } from "./breadth.js";
import { growth } from "./growth.js";
import { page } from "./page.js";
import { asm, crowded, ll, memory, mlir, optimiser } from "./peers.js";
import { optimised, runtime } from "./runtime.js";

/** A suite yields rows: `{ name, value, unit, atMost?, atLeast?, detail? }`. */
const NATIVE = { mlir, ll, asm, memory, crowded, growth, runtime, optimiser, optimised };
const SUITES = { ...NATIVE, breadth, node, page };

const isShort = ({ value, atMost = Infinity, atLeast = 0 }) => value > atMost || value < atLeast;

function show(row) {
  const { name, value, unit, atMost, atLeast, detail = "" } = row;
  const figure = `${value.toFixed(value < 10 ? 2 : value < 100 ? 1 : 0).padStart(7)} ${unit}`;
  const goal = atMost ? `goal <= ${atMost}` : atLeast ? `goal >= ${atLeast}` : "";
  const verdict = isShort(row) ? `${goal} SHORT` : goal;
  return `${name.padEnd(48)}${figure.padEnd(12)}${verdict.padEnd(20)}${detail}`.trimEnd();
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { "no-build": { type: "boolean" } },
});
const chosen = positionals.length ? positionals : Object.keys(SUITES);
for (const name of chosen)
  if (!Object.hasOwn(SUITES, name))
    fail(`There is no suite '${name}'. The suites are ${Object.keys(SUITES).join(", ")}.`);

if (!values["no-build"]) {
  if (!process.env.PHIGROUND) run("cargo", "build", "--release", "--locked");
  if (chosen.some((name) => !(name in NATIVE))) {
    run("cargo", "build", "--release", "--locked", "--example", "compile");
    run("npm", "run", "build");
  }
}

console.log(`\n${cpus().length} cores of ${cpus()[0].model.trim()}, Node ${process.versions.node}`);
const short = [];
for (const name of chosen) {
  console.log(`\n${name}`);
  try {
    for await (const row of SUITES[name]()) {
      console.log(`  ${show(row)}`);
      if (isShort(row)) short.push(row);
    }
  } catch (error) {
    console.error(`  ${error.message}`);
    process.exitCode = 1;
  }
}
if (short.length) console.log(`\nShort of their goals\n${short.map((row) => `  ${show(row)}`).join("\n")}`);
