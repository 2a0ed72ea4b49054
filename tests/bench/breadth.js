// Times each feature through the command line and the JS API, on a small and a large input.

import assert from "node:assert/strict";
import { loadPackage } from "./api.js";
import { input, shape } from "./inputs.js";
import { showSize, showTime, time, timeCommands } from "./measure.js";
import { phiground } from "./tools.js";

const generated = (name, scale = 10) => [shape(name, 0.05), shape(name, scale)];

/** Lists the features, each as `[name, inputs, the command's words, the same job in JavaScript]`. */
function features({ compare, compile, explain, Lesson, passes, run }) {
  const structured = generated("functions");
  const c = [input("c-small"), input("stb")];
  const graph = generated("jumps", 0.5);
  const loops = [shape("tac", 0.01), shape("tac", 0.2)];

  const translate = (name, inputs, { passes = [], emit } = {}) => [
    name,
    inputs,
    (path) => ["opt", `--passes=${passes}`, ...(emit ? [`--emit=${emit}`] : []), path],
    (text) => compile(text, { passes, emit }).verifier.ok,
  ];

  const interpret = (name, inputs, trips) => [
    name,
    inputs,
    (path) => ["run", `--arg=${trips}`, "--sroa", "--mem2reg", path],
    (text) => run(text, { args: [trips] }).ok,
  ];

  function lesson(text) {
    const lesson = new Lesson(text);
    const { steps, notations } = lesson.outline();
    const frame = lesson.frame(steps >> 1, notations[0]);
    lesson.free();
    return frame;
  }

  return [
    translate("read and print MLIR", structured),
    translate("read and print generic MLIR", [input("generic-small"), input("generic")], { emit: "generic" }),
    translate("read and print LLVM IR", c),
    translate("read and print LLVM IR with -g", [input("c-small-debug"), input("stb-debug")]),
    translate("read LLVM IR, print MLIR", c, { emit: "mlir" }),
    translate("read and print TAC", generated("tac")),
    ...passes().map(({ name }) => translate(name, name === "sroa" ? c : structured, { passes: [name] })),
    // This pass finds nothing to do in LLVM IR, and the verifier follows each pass.
    translate("verify ten times more", c, { passes: Array(10).fill("convert-scf-to-cf") }),
    [
      "verdicts",
      c,
      (path) => ["opt", "--sroa", "--mem2reg", "--report", path],
      (text) => compile(text).verifier.ok,
    ],
    ["explain", c, (path) => ["explain", "--json", path], (text) => explain(text).ok],
    ["trace: all steps; one frame in JS", graph, (path) => ["explain", "--steps", path], lesson],
    interpret("interpret a long program", generated("tac"), 3),
    interpret("interpret hot loops", loops, 20_000),
    [
      "compare, 300 trials",
      loops,
      (path) => ["compare", "--fuel=10000", path, path],
      (text) => compare(text, text, { fuel: 10_000 }).verdict === "agree",
    ],
  ];
}

function row(name, [small, large], [short, long]) {
  const detail = `for ${showSize(large)}; ${showTime(short)} for ${showSize(small)}`;
  return { name, value: long * 1000, unit: "ms", detail };
}

export async function* breadth() {
  const all = features(await loadPackage());
  // The commands come first: once the wasm has grown, Node is slow and unsteady in starting a process.
  for (const [name, inputs, words] of all)
    yield row(
      `${name}: command`,
      inputs,
      timeCommands(inputs.map(({ path }) => [phiground, ...words(path)])),
    );
  for (const [name, inputs, , job] of all) {
    const checked =
      ({ text }) =>
      () =>
        assert.ok(job(text), `${name} failed`);
    yield row(`${name}: JS`, inputs, time(inputs.map(checked)));
  }
}
