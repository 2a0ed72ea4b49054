// How the document's C and its input stand to each other. This is the one file of `c/` in the page's first script.
//
// A document keeps a fingerprint of the C that clang last compiled, and one of the IR that came out. Comparing
// them with the two texts tells which text has been edited since, even after an undo or in a link.

import { computed } from "@preact/signals";
import type { Compilation } from "phiground";
import { option, text } from "../document/state";

/** The C in front of the input, or undefined if the document has no C editor. */
export const cText = option("c");

const compiled = option("compiled");

/** Whether the input is just as clang wrote it. */
export const isInputFromClang = computed(() => compiled.value?.ir === fingerprint(text.value));

/** Whether clang's next output may replace the input without losing any of the user's work. */
export const isInputReplaceable = computed(() => isInputFromClang.value || !/\S/.test(text.value));

/** Whether the input is the IR of the C as it now stands. */
export const isInputOfC = computed(
  () => cText.value !== undefined && isInputFromClang.value && compiled.value?.c === fingerprint(cText.value),
);

/** Whether the input waits for clang, so that the input and all that is made from it are stale. */
export const isBehindC = computed(
  () =>
    cText.value !== undefined &&
    isInputReplaceable.value &&
    !isInputOfC.value &&
    cText.value + text.value !== "",
);

/** The 32-bit FNV-1a hash of the text's UTF-16 units. Links hold such numbers, so the function never changes. */
export function fingerprint(content: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < content.length; at += 1) hash = Math.imul(hash ^ content.charCodeAt(at), 0x01000193);
  return hash >>> 0;
}

/** Whether the compiler refused a text because it is C. */
export function looksLikeC({ verifier }: Compilation): boolean {
  return verifier.diagnostics.some(({ message }) => message.startsWith("this looks like C"));
}
