import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";

/**
 * The delay before a pane is badged as stale. Most answers come sooner, and a badge that flashed at every key would
 * tell nothing.
 */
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
  /** True as soon as the pane is out of date. Copying and downloading warn by this signal. */
  isStale: ReadonlySignal<boolean>;
  /** True once the pane has been out of date for long enough to show a badge. */
  hasBadge: ReadonlySignal<boolean>;
}

export function staleness(check: () => boolean): Staleness {
  const isStale = computed(check);
  return { isStale, hasBadge: afterAMoment(isStale) };
}
