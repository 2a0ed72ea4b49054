// Measures how the time grows when the input grows tenfold, on each shape of program.

import { shape } from "./inputs.js";
import { showSize, showTime, timeCommands } from "./measure.js";
import { SHAPES } from "./shapes/index.js";
import { phiground } from "./tools.js";

const PIPELINES = {
  "": "sroa,mem2reg",
  ", all passes": "sroa,choir-mem2reg,mem2reg,merge-ifs,remove-dead-values,convert-scf-to-cf",
  ", -O": "O,out-of-ssa",
};

export function* growth() {
  for (const name of Object.keys(SHAPES)) {
    const [small, large] = [shape(name, 1), shape(name, 10)];
    for (const verb of ["opt", "asm"])
      for (const [label, passes] of Object.entries(PIPELINES)) {
        const [short, long] = timeCommands(
          [small, large].map(({ path }) => [phiground, verb, `--passes=${passes}`, path]),
        );
        yield {
          name: `10x ${name}: ${verb}${label}`,
          // Longer names make the text grow by a little more than the program.
          value: (10 * (long / large.text.length)) / (short / small.text.length),
          unit: "x",
          atMost: 15,
          detail: `${showTime(long)} for ${showSize(large)}`,
        };
      }
  }
}
