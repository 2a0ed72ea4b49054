// What each pane shows, derived from the document.

import { computed, effect, signal } from "@preact/signals";
import type { PassInfo } from "phiground";
import { opened, options, text } from "../document/state";
import { CompilerClient } from "./client";
import { type Job, liveCompilation, type Result } from "./live";

const PROMOTION_PASSES = ["sroa", "mem2reg", "choir-mem2reg"];

// Comparisons have a worker of their own, so the next keystroke never waits for them.
const foreground = new CompilerClient();
export const background = new CompilerClient();

// Taken apart, so that an option which only changes the view compiles nothing.
const passes = computed(() => options.value.passes);
const syntax = computed(() => options.value.syntax);
const emit = computed(() => options.value.emit);
const loopConstants = computed(() => options.value.loopConstants);
const stage = computed(() => options.value.stage);

const wholePipeline = computed((): Job | null => {
  if (opened.value === 0) return null;
  return {
    document: opened.value,
    text: text.value,
    options: {
      passes: passes.value,
      syntax: syntax.value,
      emit: emit.value,
      loopConstants: loopConstants.value,
    },
  };
});

export const { result: latest, failure } = liveCompilation(foreground, wholePipeline);

let kept: Result | null = null;

/** The last result with outputs. It stays while the text is broken, but not into another document. */
export const lastGood = computed(() => {
  const result = latest.value;
  if (result?.compilation.verifier.ok) kept = result;
  else if (kept?.document !== (result?.document ?? opened.peek())) kept = null;
  return kept;
});

export const isStale = computed(() => lastGood.value !== null && lastGood.value !== latest.value);

/** The last good text again, with some of its passes. `choose` gives null when nothing is wanted. */
function variant(choose: (passes: string[]) => string[] | null) {
  const job = computed(() => {
    const base = lastGood.value;
    const chosen = base && choose(base.options.passes ?? []);
    return (
      chosen && { document: base.document, text: base.text, options: { ...base.options, passes: chosen } }
    );
  });
  return liveCompilation(background, job).result;
}

const atStage = variant((all) => (stage.value === undefined ? null : all.slice(0, stage.value)));

export const unpromoted = variant((all) => all.filter((pass) => !PROMOTION_PASSES.includes(pass)));

export const shownIr = computed(() => atStage.value ?? lastGood.value);

export const shownAssembly = computed(
  () => (options.value.listing === "promoted" ? lastGood : unpromoted).value,
);

export const knownPasses = signal<PassInfo[]>([]);

// Asked once the core has answered, which shows that it has loaded.
effect(() => {
  if (!latest.value || knownPasses.value.length > 0) return;
  void foreground.call((api) => api.passes()).then((list) => (knownPasses.value = list));
});
