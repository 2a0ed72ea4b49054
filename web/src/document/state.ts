// The document on the page. session.ts decides where it comes from, and autosave.ts where it is kept.

import { computed, type ReadonlySignal, signal } from "@preact/signals";
import { type PageOptions, type Snapshot, snapshotOf } from "./snapshot";

/**
 * The number of documents opened so far, which also identifies the current document. Each document gets a fresh
 * editor with its own undo history.
 */
export const opened = signal(0);

/**
 * The number of programs shown so far, which also identifies the current one. Opening a document starts a program,
 * and so does pasting over the whole text.
 */
export const program = signal(0);

/** Whether the editor for the user's own SSA form is on the page. */
export const showsCandidate = signal(false);

export const text = signal("");
export const options = signal(snapshotOf("").options);
export const view = option("view");

/** Returns a signal of a single option, so that its readers do not run again when another option changes. */
export function option<Name extends keyof PageOptions>(name: Name): ReadonlySignal<PageOptions[Name]> {
  return computed(() => options.value[name]);
}

export function current(): Snapshot {
  return { text: text.value, options: options.value };
}
