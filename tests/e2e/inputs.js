// Inputs for the page's tests and benchmarks.

import { deflateSync } from "node:zlib";

export const linkTo = (text, options = {}) =>
  `#v1.${deflateSync(JSON.stringify({ text, options })).toString("base64url")}`;

/** A valid function with one slot. */
export const program = (name) => `func.func @${name}(%x: i32) -> i32 {
  %cell = memref.alloca() : memref<i32>
  memref.store %x, %cell[] : memref<i32>
  %y = memref.load %cell[] : memref<i32>
  return %y : i32
}`;

/** Repeats the function of `program` `count` times, as `@f0`, `@f1` and so on. */
export const programs = (count) => Array.from({ length: count }, (_, n) => program(`f${n}`)).join("\n");

/** TAC with two blocks and four more for each of `count` branches, in loops that share their headers. */
export function loops(count) {
  const loop = (n) =>
    `H${n}: if x > ${n} goto E${n}\nT${n}: x = x + y\ngoto J${n}\nE${n}: y = y * x\nJ${n}: if y < 9 goto H${n - (n % 5)}\n`;
  return `start: x = 0; y = 1\n${Array.from({ length: count }, (_, n) => loop(n)).join("")}end: return x`;
}

/** A text and a candidate with 500 functions each, which take many seconds to compare. */
export function linkToLongComparison() {
  const functions = (body) => Array.from({ length: 500 }, (_, n) => `func f${n}(x) { ${body} }\n`).join("");
  // The candidate has no loop, so only trials can tell that it is right.
  const text = functions("i = 1000; while i > 0 { i = i - 1 }; return x");
  return linkTo(text, { candidate: functions("return x") });
}

/** A flag of V8 that gives each WebAssembly instance 16 MiB at most, in pages of 64 KiB. */
export const LITTLE_MEMORY = "--wasm-max-mem-pages=256";

/** Valid TAC, well within the limits, whose IR alone takes more than `LITTLE_MEMORY`. */
export const tooLargeForLittleMemory = () =>
  Array.from({ length: 20_000 }, (_, n) => `func f${n}(x) { y = x * x + x; return y + x }\n`).join("");
