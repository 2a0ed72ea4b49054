// What each pane shows, derived from the document.

import { computed, effect, signal } from "@preact/signals";
import type { PassInfo } from "phiground";
import { opened, option, text } from "../document/state";
import { CompilerClient } from "./client";
import { type Job, liveCompilation, type Result } from "./live";

const PROMOTION_PASSES = ["sroa", "mem2reg", "choir-mem2reg"];

/** While only its counts are shown, the unpromoted listing waits for a pause in the typing. */
const PAUSE_MS = 300;
/** Past this many characters, the counts alone are not worth a second compilation. */
const LONGEST_COUNTED = 1e6;

const foreground = new CompilerClient();

const [passes, syntax, emit, loopConstants] = [
  option("passes"),
  option("syntax"),
  option("emit"),
  option("loopConstants"),
];
const strict = option("strict");
const [stage, listing] = [option("stage"), option("listing")];

const attempts = signal(0);

/** Compiles the same text again, after a failure. */
export function tryAgain(): void {
  attempts.value += 1;
}

const wholePipeline = computed((): Job | null => {
  void attempts.value;
  if (opened.value === 0) return null;
  return {
    document: opened.value,
    text: text.value,
    options: {
      passes: passes.value,
      syntax: syntax.value,
      emit: emit.value,
      loopConstants: loopConstants.value,
      strict: strict.value,
    },
  };
});

const whole = liveCompilation(foreground, wholePipeline);

export const { result: latest, isSlow } = whole;

/** Whether the page is waiting for the compiler's download. */
export const isLoading = computed(() => !whole.hasLoaded.value && !whole.failure.value);

let kept: Result | null = null;

/** The last result with outputs. It stays while the text is broken, but not into another document. */
export const lastGood = computed(() => {
  const result = latest.value;
  if (result?.compilation.verifier.ok) kept = result;
  else if (kept?.document !== (result?.document ?? opened.peek())) kept = null;
  return kept;
});

export const isStale = computed(
  () => lastGood.value !== null && (lastGood.value !== latest.value || isSlow.value),
);

/** The last good result that the typing has paused on, or that the user waits to see unpromoted. */
const settled = signal<Result | null>(null);

effect(() => {
  const good = lastGood.value;
  if (listing.value === "unpromoted") settled.value = good;
  else if (!good || good.text.length > LONGEST_COUNTED) settled.value = null;
  else {
    const timer = setTimeout(() => (settled.value = good), PAUSE_MS);
    return () => clearTimeout(timer);
  }
  return undefined;
});

/** A result's text again, with some of its passes. Each has a worker of its own, so no keystroke waits for it. */
function variant(base: () => Result | null, choose: (passes: string[]) => string[]) {
  const job = computed((): Job | null => {
    const result = base();
    if (!result) return null;
    const { document, text, options } = result;
    return { document, text, options: { ...options, passes: choose(options.passes ?? []) } };
  });
  const { result, failure } = liveCompilation(new CompilerClient(), job);
  return {
    result: computed(() => (result.value?.document === lastGood.value?.document ? result.value : null)),
    failure,
  };
}

const atStage = variant(
  () => (stage.value === undefined ? null : lastGood.value),
  (all) => all.slice(0, stage.value),
);

const withoutPromotion = variant(
  () => settled.value,
  (all) => all.filter((pass) => !PROMOTION_PASSES.includes(pass)),
);

export const unpromoted = withoutPromotion.result;

export const shownIr = computed(() => atStage.result.value ?? lastGood.value);

export const shownAssembly = computed(() => (listing.value === "promoted" ? lastGood : unpromoted).value);

/** Why a pane has no answer to show. */
export const failure = computed(
  () =>
    whole.failure.value ??
    atStage.failure.value ??
    (listing.value === "unpromoted" ? withoutPromotion.failure.value : null),
);

export const knownPasses = signal<PassInfo[]>([]);

// Asked once the core has answered, which shows that it has loaded. After a failure, the next answer asks again.
effect(() => {
  if (!latest.value || knownPasses.value.length > 0) return;
  foreground
    .call((api) => api.passes())
    .then(
      (list) => (knownPasses.value = list),
      () => {},
    );
});
