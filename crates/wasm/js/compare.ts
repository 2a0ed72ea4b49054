import * as bindings from "../pkg/phiground.js";
import { guarded } from "./instance.js";

interface ProgressOptions {
  /** This callback runs before the first function is compared, and after each. It must not call Phiground. */
  onProgress?: (progress: bindings.Progress) => void;
}

export interface CompareOptions extends bindings.CompareOptions, ProgressOptions {}
export interface GradeOptions extends bindings.GradeOptions, ProgressOptions {}

/** Runs two programs on boundary and seeded random arguments, up to the first on which they differ. */
export function compare(original: string, candidate: string, options?: CompareOptions | null) {
  return withProgress(options, (report) => bindings.compare(original, candidate, report, options));
}

/** Marks one submission, or each of several, as the SSA form of `original`. */
export function grade(original: string, submissions: string | string[], options?: GradeOptions | null) {
  const texts = Array.isArray(submissions) ? submissions : [submissions];
  return withProgress(options, (report) => bindings.grade(original, texts, report, options));
}

function withProgress<T>(
  options: ProgressOptions | null | undefined,
  work: (report: (progress: bindings.Progress) => void) => T,
): T {
  // An exception must not pass through WebAssembly's frames, so an exception from the callback is held until the
  // work is over.
  let failure: { error: unknown } | undefined;
  function report(progress: bindings.Progress) {
    try {
      if (!failure) options?.onProgress?.(progress);
    } catch (error) {
      failure = { error };
    }
  }

  const result = guarded(() => work(report));
  if (failure) throw failure.error;
  return result;
}
