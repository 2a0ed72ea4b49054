// Divides the running time of our code by that of the code that `llc -O2` makes from the same promoted program.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { clang, promoted, saved } from "./inputs.js";
import { showTime, timeCommands } from "./measure.js";
import { call, phiground } from "./tools.js";

/** Assembles what `compiler` prints, and gives the command that runs it. */
function built(name, compiler) {
  const { path } = saved(`${name}.s`, call(compiler).stdout);
  call(["cc", path, "-lm", "-o", `${path}.out`]);
  return [`${path}.out`];
}

export function* runtime() {
  const ratios = [];
  for (const file of readdirSync(join(import.meta.dirname, "kernels"))) {
    const source = saved(`${file}.ll`, clang(`kernels/${file}`));
    const programs = [
      built(`${file}-phiground`, [phiground, "asm", source.path]),
      built(`${file}-llc`, ["llc-22", "-O2", "-relocation-model=pic", promoted(source).path, "-o", "-"]),
    ];
    const [printed, wanted] = programs.map((program) => call(program).stdout);
    if (printed !== wanted) throw new Error(`${file} prints ${printed}, but through llc it prints ${wanted}`);

    const [ours, theirs] = timeCommands(programs, 1.5);
    ratios.push(ours / theirs);
    const detail = `${showTime(ours)} against ${showTime(theirs)}`;
    yield { name: `run time over llc -O2: ${file}`, value: ours / theirs, unit: "x", atMost: 1.5, detail };
  }
  const mean = ratios.reduce((product, ratio) => product * ratio) ** (1 / ratios.length);
  yield { name: "run time over llc -O2: geometric mean", value: mean, unit: "x", atMost: 1.15 };
}
