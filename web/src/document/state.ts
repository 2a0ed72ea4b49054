// The document on the page. session.ts decides where it comes from and where it is kept.

import { computed, signal } from "@preact/signals";
import { snapshotOf } from "./snapshot";

/** Counts the documents opened. Each gets a fresh editor, with an undo history of its own. */
export const opened = signal(0);

export const text = signal("");
export const options = signal(snapshotOf("").options);
export const view = computed(() => options.value.view);
