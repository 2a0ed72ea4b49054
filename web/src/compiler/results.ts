// Derives what each pane shows from the document.
//
// Up to four compilations run, each in its own worker: the whole pipeline, the pipeline up to the stage that the
// user has picked, the pipeline up to the stage before that one (to show a pass's changes), and the pipeline without
// its promotion passes (for the unpromoted assembly). A "good" result is one whose text verified. A pane is "stale"
// while it shows the result of an earlier text or other options.

import { computed, effect, signal } from "@preact/signals";
import type { PassInfo } from "phiground";
import { cText, isBehindC } from "../c/state";
import { opened, option, program, text } from "../document/state";
import { hasCompiler } from "../network/download";
import { retries } from "../network/retry";
import { CompilerClient } from "./client";
import { answers, type Job, liveCompilation, type Result } from "./live";
import { PROMOTION_PASSES, passesRun } from "./passes";
import { staleness } from "./staleness";

/** While only its counts are shown, the unpromoted listing waits for a pause in the typing. */
const PAUSE_MS = 300;
/** For a text of more characters than this, the instruction counts alone are not worth a second compilation. */
const LONGEST_COUNTED = 1e6;

const foreground = new CompilerClient();

const passes = option("passes");
const syntax = option("syntax");
const emit = option("emit");
const loopConstants = option("loopConstants");
const strict = option("strict");
const stage = option("stage");
const changesOnly = option("changesOnly");
const listing = option("listing");
const hasC = computed(() => cText.value !== undefined);

const wholePipeline = computed((): Job | null => {
  if (opened.value === 0) return null;
  return {
    document: opened.value,
    program: program.value,
    text: text.value,
    options: {
      passes: passes.value,
      syntax: syntax.value,
      emit: emit.value,
      loopConstants: loopConstants.value,
      strict: strict.value,
      debugMap: hasC.value,
    },
  };
});

const whole = liveCompilation(foreground, wholePipeline);

/** The most recent result of the whole pipeline, whether or not its text was valid. */
export const latest = whole.result;

/** Whether the last result is of an earlier text or of other options. */
export const reportStaleness = staleness(
  () => latest.value !== null && (isBehindC.value || !answers(latest.value, wholePipeline.value)),
);

/** Whether a newer result has been awaited for long enough to mention. */
export const isCompiling = computed(
  () => hasCompiler.value && (whole.isSlow.value || (reportStaleness.hasBadge.value && !isBehindC.value)),
);

let previousGood: Result | null = null;

/**
 * The last result whose text was valid. The panes keep showing it while the text has errors, until another document
 * opens.
 */
export const lastGood = computed(() => {
  const result = latest.value;
  if (result?.compilation.verifier.ok) previousGood = result;
  else if (previousGood?.document !== (result?.document ?? opened.peek())) previousGood = null;
  return previousGood;
});

/** Whether the last good result is of the text and the options as they now stand. */
export const isUpToDate = computed(() => !isBehindC.value && answers(lastGood.value, wholePipeline.value));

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

/**
 * Compiles the text of `base` again, with the passes that `choose` picks. Each variant has its own worker, so that
 * no keystroke waits for it.
 */
function variant(base: () => Result | null, choose: (base: Result) => string[] | undefined) {
  const job = computed((): Job | null => {
    const result = base();
    if (!result) return null;
    const { document, program, text, options } = result;
    return { document, program, text, options: { ...options, passes: choose(result) } };
  });
  const { result, failure } = liveCompilation(new CompilerClient(), job);
  const answersBase = computed(() => answers(result.value, job.value));
  return {
    answersBase,
    result: computed(() => (result.value?.document === lastGood.value?.document ? result.value : null)),
    /** Whether the result is a variant of the last good one. */
    hasCaughtUp: computed(() => base() === lastGood.value && answersBase.value),
    failure,
  };
}

const atStage = variant(
  () => (stage.value === undefined ? null : lastGood.value),
  ({ options }) => options.passes?.slice(0, stage.value),
);

const withoutPromotion = variant(
  () => settled.value,
  ({ compilation }) => passesRun(compilation.verifier).filter((pass) => !PROMOTION_PASSES.includes(pass)),
);

/** The unpromoted counterpart of the last good result, once it has been compiled. */
export const unpromoted = computed(() =>
  withoutPromotion.hasCaughtUp.value ? withoutPromotion.result.value : null,
);

export const shownIr = computed(() => (stage.value !== undefined && atStage.result.value) || lastGood.value);

/** The result whose last pass the IR pane is to show the changes of, if the user has asked for that. */
const afterChanges = computed(() =>
  changesOnly.value && shownIr.value?.options.passes?.length ? shownIr.value : null,
);

const beforeChanges = variant(
  () => afterChanges.value,
  ({ options }) => options.passes?.slice(0, -1),
);

/** The results on either side of one pass. */
export interface StagePair {
  before: Result;
  after: Result;
}

let previousPair: StagePair | null = null;

/** The two stages that the IR pane compares. The last pair stays until both of the next have been compiled. */
export const comparedStages = computed(() => {
  const after = afterChanges.value;
  const before = beforeChanges.result.value;
  if (!after || !before) previousPair = null;
  else if (beforeChanges.answersBase.value) previousPair = { before, after };
  return previousPair;
});

export const irStaleness = staleness(() => {
  const hasRightChanges = !afterChanges.value || beforeChanges.answersBase.value;
  const isRightStage = (stage.value === undefined || atStage.hasCaughtUp.value) && hasRightChanges;
  return shownIr.value !== null && !(isUpToDate.value && isRightStage);
});

export const shownAssembly = computed(
  () => (listing.value === "promoted" ? lastGood : withoutPromotion.result).value,
);

export const assemblyStaleness = staleness(() => {
  const isRightListing = listing.value === "promoted" || withoutPromotion.hasCaughtUp.value;
  return shownAssembly.value !== null && !(isUpToDate.value && isRightListing);
});

/** The message of the failure that has left a pane with no answer to show, if there is one. */
export const failure = computed(() => {
  const ofListing = listing.value === "unpromoted" ? withoutPromotion.failure.value : null;
  const ofIr = atStage.failure.value ?? beforeChanges.failure.value;
  return (whole.failure.value ?? ofIr ?? ofListing)?.message;
});

/** The compiler's table of passes and presets, which is empty until the compiler has loaded. */
export const knownPasses = signal<PassInfo[]>([]);

// The list must not wait for a result: a pipeline on which the compiler stops has to stay editable.
effect(() => {
  if (!hasCompiler.value || knownPasses.value.length > 0) return;
  // After a failure, the next result or retry asks again.
  void [latest.value, retries.value];
  foreground
    .call((api) => api.passes())
    .then(
      (list) => (knownPasses.value = list),
      () => {},
    );
});
