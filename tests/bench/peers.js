// Times the command against LLVM's own tools, as whole processes.

import { CLANG_O2, inlinable, input, promoted, saved, shape } from "./inputs.js";
import { peakMegabytes, showSize, showTime, timeCommands } from "./measure.js";
import { dispatchLoop, stateMachine, wideMerge } from "./shapes/llvm.js";
import { phiground } from "./tools.js";

const promoteMlir = ({ path }) => [
  ["mlir-opt-22", "--sroa", "--mem2reg", path],
  [phiground, "opt", "--passes=sroa,mem2reg", path],
];

const promoteLlvm = ({ path }) => [
  ["opt-22", "-S", "-passes=mem2reg", path],
  [phiground, "opt", "--passes=mem2reg", path],
];

function speedUp(peer, source, commands, atLeast) {
  const [theirs, ours] = timeCommands(commands, 2);
  const detail = `${showTime(ours)} against ${showTime(theirs)}, for ${showSize(source)}`;
  return { name: `faster than ${peer}: ${source.name}`, value: theirs / ours, unit: "x", atLeast, detail };
}

export function* mlir() {
  for (const source of [input("mlir"), shape("jumps", 5)])
    yield speedUp("mlir-opt", source, promoteMlir(source), 10);
}

export function* ll() {
  yield speedUp("opt", input("stb"), promoteLlvm(input("stb")), 4);
  for (const source of ["stb-debug", "c++", "rust"].map(input))
    yield speedUp("opt", source, promoteLlvm(source));
}

export function* asm() {
  const source = input("stb");
  const llc = (level) => ["llc-22", level, promoted(source).path, "-o", "-"];
  const ours = [phiground, "asm", source.path];
  yield speedUp("llc -O0", source, [llc("-O0"), ours], 2);
  yield speedUp("llc -O2", source, [llc("-O2"), ours], 10);
}

export function* optimiser() {
  const source = inlinable(input("stb"));
  const passes =
    "function(sroa),cgscc(inline),function(sroa,sccp,simplifycfg,gvn,loop-mssa(licm),adce,simplifycfg)";
  const ours = (verb) => [phiground, verb, "-O", source.path];
  yield speedUp("opt", source, [["opt-22", "-S", `-passes=${passes}`, source.path], ours("opt")], 5);
  yield speedUp("clang -O2", source, [[...CLANG_O2, "-S", source.path, "-o", "-"], ours("asm")], 20);
}

function memoryShare(peer, commands) {
  const [theirs, ours] = commands.map(peakMegabytes);
  const detail = `${ours.toFixed(0)} MB against ${theirs.toFixed(0)} MB`;
  return { name: `peak memory over ${peer}'s`, value: ours / theirs, unit: "x", atMost: 0.5, detail };
}

export function* memory() {
  yield memoryShare("mlir-opt", promoteMlir(input("mlir")));
  yield memoryShare("opt", promoteLlvm(input("stb")));
}

/** Functions with far more live values than registers. Their promoted IR is quadratic, so `growth` leaves them out. */
export function* crowded() {
  const sources = [
    saved("wide-merge", wideMerge(1000)),
    saved("dispatch-loop", dispatchLoop(1000)),
    saved("state-machine", stateMachine(600)),
  ];
  for (const source of sources) {
    const commands = [
      ["llc-22", "-O0", promoted(source).path, "-o", "-"],
      [phiground, "asm", source.path],
    ];
    yield speedUp("llc -O0", source, commands, 2);
    yield { ...memoryShare("llc -O0", commands), name: `peak memory over llc -O0's: ${source.name}` };
  }
}
