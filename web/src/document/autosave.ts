// Ties this tab's document to its draft and its history entry. Three rules hold.
//
// 1. The work that a tab shows is in a draft, unless it is blank, it is still the example or link that was
//    opened, or the user has deleted that draft. Work is the text, its C and the answers; the options follow along.
// 2. An edit revises the draft, but replacing a whole text leaves the draft as it is and starts another.
// 3. The history entry names the draft, or else its address holds the whole document.

import { signal } from "@preact/signals";
import {
  createDraft,
  type Draft,
  discardDraft,
  draftsHolding,
  hasUnstoredDrafts,
  isDeleted,
  isUnstored,
  reviseDraft,
  secureDraft,
} from "./drafts";
import { entryFor, replaceEntry } from "./entry";
import { encodePermalink } from "./permalink";
import { isRefused, storeWithoutWaiting, watchOtherTabs } from "./records";
import { isBlank, isSameWork, type Snapshot } from "./snapshot";
import { current } from "./state";

const SAVE_INTERVAL_MS = 250;
/** Browsers refuse a burst of changes to the address, such as a dragged slider makes. */
const ADDRESS_DELAY_MS = 120;

export const BLANK_FRAGMENT = "new";

/** An example or a link, as it was opened. An original needs no draft, since its URL fragment opens it again. */
export interface Original {
  snapshot: Snapshot;
  fragment: string;
}

/** The draft that edits go to, as last saved. */
export const draft = signal<Draft | undefined>(undefined);

let original: Original | undefined;

/** The drafts that a replacement has left since the document was opened. Undo returns to them. */
let replaced: Draft[] = [];

/**
 * True if a pasted text merely happened to equal an existing draft. The next edit then starts a new draft, and
 * leaves the existing one alone.
 */
let isBorrowed = false;

/**
 * Whether the current history entry belongs to the document on the page. After Back or Forward, the entry belongs to
 * the next document until that document is shown.
 */
let ownsEntry = false;

let hasUnsavedChanges = false;
let saveTimer: number | undefined;
let addressTimer: number | undefined;

export function startAutosave(): void {
  watchOtherTabs(followDraft);
  isRefused.subscribe(() => updateEntry());
  document.addEventListener("visibilitychange", () => document.hidden && saveBeforeLeaving());
  addEventListener("pagehide", saveBeforeLeaving);
  addEventListener("beforeunload", (event) => {
    saveBeforeLeaving();
    if (hasUnstoredDrafts()) event.preventDefault();
  });
}

/** Saves the document that is about to go, and leaves the history entry to the next one. */
export function releaseEntry(): void {
  ownsEntry = false;
  saveNow();
}

/** Starts saving a document that has just been opened. */
export function attach(source: Draft | Original): void {
  ownsEntry = true;
  replaced = [];
  isBorrowed = false;
  original = "fragment" in source ? source : undefined;
  draft.value = "fragment" in source ? undefined : secureDraft(source);
  updateEntry();
}

/** Saves the current draft and returns it. The next change goes to a new draft. */
export function detach(): Draft | undefined {
  saveNow();
  const left = draft.value;
  if (left && !isBorrowed) replaced.unshift(left);
  draft.value = undefined;
  return left;
}

/**
 * Returns the snapshot that this document had when its text was last `text`, if a replacement has since taken that
 * text away.
 */
export function snapshotBeforeReplacement(text: string): Snapshot | undefined {
  return [...replaced, original].find((earlier) => earlier?.snapshot.text === text)?.snapshot;
}

/** Saves the first of a burst of changes at once, and the rest at intervals. A new draft never waits. */
export function saveSoon(): void {
  hasUnsavedChanges = true;
  if (saveTimer !== undefined && draft.value && !isBorrowed) return;
  saveNow();
  clearTimeout(saveTimer);
  saveTimer = setTimeout(() => {
    saveTimer = undefined;
    if (hasUnsavedChanges) saveSoon();
  }, SAVE_INTERVAL_MS);
}

export function saveNow(): void {
  if (!hasUnsavedChanges) return;
  hasUnsavedChanges = false;
  draft.value = save(current(), draft.value && secureDraft(draft.value));
  if (draft.value) updateEntry();
  else keepInAddress();
}

/** Saves the snapshot `now` and returns its draft, or undefined if the snapshot needs no draft. */
function save(now: Snapshot, previous: Draft | undefined): Draft | undefined {
  if (!previous) return startDraft(now);
  if (isSameWork(previous.snapshot, now)) return isDeleted(previous) ? previous : reviseDraft(previous, now);
  if (isBorrowed || isDeleted(previous)) return startDraft(now);
  if (!isBlank(now)) return reviseDraft(previous, now);
  discardDraft(previous);
  return undefined;
}

function startDraft(now: Snapshot): Draft | undefined {
  isBorrowed = false;
  if (isBlank(now) || (original && isSameWork(original.snapshot, now))) return undefined;
  const holders = draftsHolding(now);
  const own = holders.find(({ id }) => replaced.some((left) => left.id === id));
  const holder = own ?? holders[0];
  if (!holder) return createDraft(now);
  isBorrowed = !own;
  const hasSameOptions = JSON.stringify(holder.snapshot.options) === JSON.stringify(now.options);
  return hasSameOptions ? holder : reviseDraft(holder, now);
}

/** Catches up with what the Drafts menu or another tab has done to this tab's draft. */
export function followDraft(): void {
  draft.value = draft.value && secureDraft(draft.value);
  updateEntry();
}

function saveBeforeLeaving(): void {
  saveNow();
  storeWithoutWaiting();
  updateEntry({ isLeaving: true });
}

function updateEntry({ isLeaving = false } = {}): void {
  const shown = draft.peek();
  if (!ownsEntry || !shown) return;
  const entry = entryFor(shown, { withCopy: isUnstored(shown) && (isLeaving || isRefused.peek()) });
  const isUpToDate = history.state?.draft === entry.draft && !history.state?.unstored && !entry.unstored;
  if (!isUpToDate) replaceEntry(entry);
}

/**
 * Stores a document that has no draft in the address. A changed option on an example is not worth a draft, but
 * should survive a reload.
 */
function keepInAddress(): void {
  if (!ownsEntry) return;
  const now = current();
  if (history.state?.draft) {
    const fragment = isBlank(now) ? BLANK_FRAGMENT : original?.fragment;
    replaceEntry({ firstExample: fragment === "" }, fragment);
  }
  clearTimeout(addressTimer);
  addressTimer = setTimeout(async () => {
    const fragment = await encodePermalink(now);
    const { text, options } = current();
    if (ownsEntry && !draft.value && text === now.text && options === now.options) replaceEntry({}, fragment);
  }, ADDRESS_DELAY_MS);
}
