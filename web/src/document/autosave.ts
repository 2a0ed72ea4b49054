// Keeps the document's edits in a draft, and the draft's name in the history entry.

import { type Draft, hasUnstoredDrafts, isUnstored, listDrafts, restoreDraft, saveDraft } from "./drafts";
import { current } from "./state";

const SAVE_INTERVAL_MS = 250;
/** In characters. Firefox refuses a history entry of 16 MiB. */
const LONGEST_IN_HISTORY = 4e6;

/** The draft that edits go to, as last saved. The first edit of an example or a link starts one. */
export let draft: Draft | undefined;
let hasUnsavedEdits = false;
let justSaved = false;

export function startAutosave(): void {
  addEventListener("pagehide", flush);
  document.addEventListener("visibilitychange", flush);
  addEventListener("beforeunload", (event) => {
    flush();
    if (hasUnstoredDrafts()) event.preventDefault();
  });
  // Another tab removes the revision that it goes on from, but this tab still shows that text.
  addEventListener("storage", () => draft && restoreDraft(draft));
}

/** Saves what is left of the document that goes, and gives its draft. */
export function switchDraft(next: Draft | undefined): Draft | undefined {
  flush();
  const left = draft;
  draft = next;
  return left;
}

export function currentDrafts(): Draft[] {
  flush();
  return listDrafts();
}

/** Saves the first of a burst of edits at once, and the rest at intervals. */
export function saveSoon(): void {
  hasUnsavedEdits = true;
  if (justSaved && draft) return;
  flush();
  justSaved = true;
  setTimeout(() => {
    justSaved = false;
    if (hasUnsavedEdits) saveSoon();
  }, SAVE_INTERVAL_MS);
}

function flush(): void {
  if (!hasUnsavedEdits) return;
  hasUnsavedEdits = false;

  // After going back or forward, the entry is already that of the next document.
  const ownsEntry = history.state?.draft === draft?.id;
  const previous = draft;
  draft = saveDraft(current(), previous);
  const entry = entryFor(draft);
  if (ownsEntry && (draft.id !== previous?.id || entry.unstored || history.state?.unstored))
    history.replaceState(entry, "", bareAddress());
}

/** The entry itself holds a draft that the storage refused, so that a reload still finds it. */
export function entryFor(itsDraft: Draft) {
  const isHeld = isUnstored(itsDraft) && itsDraft.snapshot.text.length <= LONGEST_IN_HISTORY;
  return { draft: itsDraft.id, unstored: isHeld ? itsDraft : undefined };
}

export function bareAddress(): string {
  return location.origin + location.pathname + location.search;
}
