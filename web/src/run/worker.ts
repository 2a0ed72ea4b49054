// The web worker that runs programs and grades the user's SSA form, off the page's thread.

import { expose } from "comlink";
import { functions, type GradeOptions, grade, init, type Progress, type RunOptions, run } from "phiground";

/** A comparison can finish thousands of functions in a second, and the page need not hear of each. */
const PROGRESS_INTERVAL_MS = 100;

const api = {
  /** Instantiates the WebAssembly module. The page calls `load` before any other method. */
  load: init,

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
};

export type RunApi = typeof api;

expose(api);
