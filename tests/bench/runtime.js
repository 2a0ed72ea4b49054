// Divides the running time of our code by that of the code that LLVM makes from the same program.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { CLANG_O2, clang, inlinable, promoted, saved } from "./inputs.js";
import { showTime, timeCommands } from "./measure.js";
import { call, phiground } from "./tools.js";

const KERNELS = join(import.meta.dirname, "kernels");

/** Assembles what `compiler` prints, and gives the command that runs it. */
function built(name, compiler) {
  const { path } = saved(`${name}.s`, call(compiler).stdout);
  call(["cc", path, "-lm", "-o", `${path}.out`]);
  return [`${path}.out`];
}

/** Promotion alone, against `llc -O2` on the promoted program. */
export const runtime = () =>
  runKernels("llc -O2", (source) => ({
    ours: [phiground, "asm", source.path],
    theirs: ["llc-22", "-O2", "-relocation-model=pic", promoted(source).path, "-o", "-"],
  }));

/** `-O`, against clang's whole optimiser. */
export const optimised = () =>
  runKernels("clang -O2", (source, file) => ({
    ours: [phiground, "asm", "-O", inlinable(source).path],
    theirs: [...CLANG_O2, "-fno-addrsig", "-S", join(KERNELS, file), "-o", "-"],
  }));

/** `compilersFor` gives the two commands that print a kernel's assembly. */
function* runKernels(peer, compilersFor) {
  const ratios = [];
  for (const file of readdirSync(KERNELS)) {
    const compilers = compilersFor(saved(`${file}.ll`, clang(`kernels/${file}`)), file);
    const programs = [built(`${file}-phiground`, compilers.ours), built(`${file}-peer`, compilers.theirs)];
    const [printed, wanted] = programs.map((program) => call(program).stdout);
    if (printed !== wanted)
      throw new Error(`${file} prints ${printed}, but through ${peer} it prints ${wanted}`);

    const [ours, theirs] = timeCommands(programs, 1.5);
    ratios.push(ours / theirs);
    const detail = `${showTime(ours)} against ${showTime(theirs)}`;
    yield { name: `run time over ${peer}: ${file}`, value: ours / theirs, unit: "x", atMost: 1.5, detail };
  }
  const mean = ratios.reduce((product, ratio) => product * ratio) ** (1 / ratios.length);
  yield { name: `run time over ${peer}: geometric mean`, value: mean, unit: "x", atMost: 1.15 };
}
