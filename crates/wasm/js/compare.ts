import * as bindings from "../pkg/phiground.js";
import { guarded } from "./instance.js";

export interface CompareOptions extends bindings.CompareOptions {
  /** Is called before the first function is compared, and after each. It may not call Phiground. */
  onProgress?: (progress: bindings.Progress) => void;
}

/** Runs two programs on boundary and seeded random arguments, up to the first on which they differ. */
export function compare(original: string, candidate: string, options?: CompareOptions | null) {
  // An exception must not pass through WebAssembly's frames, so the callback's waits until the comparison is over.
  let failure: { error: unknown } | undefined;
  function report(progress: bindings.Progress) {
    try {
      if (!failure) options?.onProgress?.(progress);
    } catch (error) {
      failure = { error };
    }
  }

  const comparison = guarded(() => bindings.compare(original, candidate, report, options));
  if (failure) throw failure.error;
  return comparison;
}
