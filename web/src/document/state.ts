// The document on the page. session.ts decides where it comes from, and autosave.ts where it is kept.

import { computed, type ReadonlySignal, signal } from "@preact/signals";
import { type PageOptions, type Snapshot, snapshotOf } from "./snapshot";

/** Counts the documents opened. Each gets a fresh editor, with an undo history of its own. */
export const opened = signal(0);

/** Whether the editor for the user's own SSA form is on the page. */
export const showsCandidate = signal(false);

export const text = signal("");
export const options = signal(snapshotOf("").options);
export const view = option("view");

/** One option alone, so that a change of another starts no work. */
export function option<Name extends keyof PageOptions>(name: Name): ReadonlySignal<PageOptions[Name]> {
  return computed(() => options.value[name]);
}

export function current(): Snapshot {
  return { text: text.value, options: options.value };
}
