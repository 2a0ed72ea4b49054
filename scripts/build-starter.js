// Cuts the page's starter out of the package's wasm, into web/pkg. The starter has only the functions that
// compiling a few examples calls, which is about a third of the download. Each of the others traps.

import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compile, initSync, passes } from "../crates/wasm/pkg/phiground.js";
import { root } from "./shell.js";
import { leb128, rewriteBodies } from "./wasm-bodies.js";

/** The first is what a first visit shows. The others let the starter serve more links, within the budget. */
const EXAMPLES = [
  "loop",
  "straight-line",
  "diamond",
  "swap",
  "unwritten",
  "irreducible",
  "while",
  "iter-args",
];
const [UNREACHABLE, END, STORE_BYTE, CONSTANT] = [0x00, 0x0b, 0x3a, 0x41];

const [from, to] = [join(root, "crates/wasm/pkg"), join(root, "web/pkg")];
const whole = readFileSync(join(from, "phiground_bg.wasm"));
const isCalled = traceExamples();
const starter = rewriteBodies(whole, (index, locals, code) =>
  isCalled[index] ? [locals, code] : [leb128(0), [UNREACHABLE, END]],
);

// The bindings hold one instance, so the starter needs a copy of its own.
const bindings = readFileSync(join(from, "phiground.js"), "utf8");
mkdirSync(to, { recursive: true });
writeFileSync(join(to, "starter.wasm"), starter);
writeFileSync(join(to, "starter.js"), bindings.replace("phiground_bg.wasm", "starter.wasm"));
copyFileSync(join(from, "phiground.d.ts"), join(to, "starter.d.ts"));

/** Each function sets the byte at its index. That is the far end of the stack, which no example reaches. */
function traceExamples() {
  const module = rewriteBodies(whole, (index, locals, code) => [
    locals,
    [CONSTANT, 0, CONSTANT, 1, STORE_BYTE, 0, ...leb128(index)],
    code,
  ]);
  const { memory } = initSync({ module });
  passes();
  for (const name of EXAMPLES) {
    const text = readFileSync(join(root, `web/src/examples/${name}.mlir`), "utf8");
    // The page also compiles without promotion, to compare.
    for (const passes of [["sroa", "mem2reg"], []])
      compile(text, { passes, syntax: "att", loopConstants: true });
  }
  return new Uint8Array(memory.buffer);
}
