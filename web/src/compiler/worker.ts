// The web worker that runs the compiler off the page's thread. client.ts holds the page's side.

import { expose, transfer } from "comlink";
import {
  compile,
  functions,
  type GradeOptions,
  grade,
  init,
  type Options,
  type Progress,
  passes,
  type RunOptions,
  run,
} from "phiground";

/** A comparison can finish thousands of functions in a second, and the page need not hear of each. */
const PROGRESS_INTERVAL_MS = 100;

const api = {
  /** Instantiates the WebAssembly module. The page calls `load` before any other method. */
  load: init,

  compile(text: string, options: Options) {
    const start = performance.now();
    const compilation = compile(text, options);
    const milliseconds = performance.now() - start;

    const maps = [compilation.maps.input, compilation.maps.ir, compilation.maps.asm];
    const buffers = maps.flatMap(({ ops, values, changed }) => [ops.buffer, values.buffer, changed.buffer]);
    return transfer({ compilation, milliseconds }, buffers);
  },

  functions(text: string) {
    return functions(text);
  },

  run(text: string, options: RunOptions) {
    return run(text, options);
  },

  grade(original: string, candidate: string, options: GradeOptions, report: (progress: Progress) => void) {
    let nextReport = performance.now() + PROGRESS_INTERVAL_MS;
    function onProgress(progress: Progress) {
      if (performance.now() < nextReport) return;
      nextReport = performance.now() + PROGRESS_INTERVAL_MS;
      report(progress);
    }
    return grade(original, candidate, { ...options, onProgress });
  },

  passes() {
    return passes();
  },
};

export type WorkerApi = typeof api;

expose(api);
