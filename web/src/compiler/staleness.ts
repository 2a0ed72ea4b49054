import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";

/** Most answers come sooner than this, and a badge that flashed at every key would tell nothing. */
const GRACE_MS = 100;

/** Turns true once `condition` has held for a moment, and false as soon as it does not hold. */
function afterAMoment(condition: ReadonlySignal<boolean>): ReadonlySignal<boolean> {
  const hasLasted = signal(false);
  effect(() => {
    hasLasted.value = false;
    if (!condition.value) return undefined;
    const timer = setTimeout(() => (hasLasted.value = true), GRACE_MS);
    return () => clearTimeout(timer);
  });
  return computed(() => condition.value && hasLasted.value);
}

/** Whether a pane shows the answer to an earlier text or to other options. */
export interface Staleness {
  /** The exact truth, for what is copied or downloaded. */
  isStale: ReadonlySignal<boolean>;
  hasBadge: ReadonlySignal<boolean>;
}

export function staleness(check: () => boolean): Staleness {
  const isStale = computed(check);
  return { isStale, hasBadge: afterAMoment(isStale) };
}
