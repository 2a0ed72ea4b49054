// The drafts in this browser. docs/permalinks.md describes their format.
//
// A draft keeps its id for life. A save writes a new revision, under a new key, and then removes the one
// revision that it replaces. Nothing is overwritten, so tabs need no lock, and none can destroy text that it
// has not seen. A deletion leaves a tombstone, by which other tabs tell it from a save.

import * as v from "valibot";
import { readRecord, recordKeys, removeRecord, unstoredKeys, writeRecord } from "./records";
import { FORMAT_VERSION, isSameWork, type Snapshot, snapshotSchema } from "./snapshot";

export const draftSchema = v.object({
  version: v.literal(FORMAT_VERSION),
  id: v.string(),
  savedAt: v.number(),
  /** The name that the user gave the draft. */
  name: v.optional(v.string()),
  /** The name of the file that the draft was opened from. */
  fileName: v.optional(v.string()),
  snapshot: snapshotSchema,
});

export type Draft = v.InferOutput<typeof draftSchema>;

const REVISION = "draft.";
const TOMBSTONE = "deleted.";

/** A tombstone matters only to the tabs that were open at the deletion. */
const TOMBSTONE_LIFE_MS = 90 * 24 * 60 * 60 * 1000;

/** The revisions of the last listing, by key, so that a long text is parsed only once. */
let parsed = new Map<string, Draft | undefined>();

/** Lists the drafts that are not deleted, newest first. */
export function listDrafts(): Draft[] {
  parsed = new Map(recordKeys(REVISION).map((key) => [key, parsed.get(key) ?? readRecord(key, draftSchema)]));
  const tombstones = new Set(recordKeys(TOMBSTONE));
  return [...parsed.values()]
    .filter((draft) => draft !== undefined)
    .filter((draft) => !tombstones.has(keyOf(draft, TOMBSTONE)))
    .sort((a, b) => b.savedAt - a.savedAt);
}

export function findDraft(id: string): Draft | undefined {
  return listDrafts().find((draft) => draft.id === id);
}

/** The drafts that hold the same work as `snapshot`, so that a further one would only be a copy. */
export function draftsHolding(snapshot: Snapshot): Draft[] {
  return listDrafts().filter((draft) => isLatest(draft) && isSameWork(draft.snapshot, snapshot));
}

export function createDraft(snapshot: Snapshot, fileName?: string): Draft {
  return write({ version: FORMAT_VERSION, id: newId(), savedAt: Date.now(), fileName, snapshot });
}

export function reviseDraft(draft: Draft, snapshot: Snapshot): Draft {
  return write({ ...draft, snapshot, savedAt: Math.max(Date.now(), draft.savedAt + 1) }, draft);
}

/** Renames a draft without moving it in the list. An empty name brings back the title that the page chooses. */
export function renameDraft(draft: Draft, name: string): void {
  const own = secureDraft(draft);
  write({ ...own, name: name || undefined, savedAt: own.savedAt + 1 }, own);
}

/**
 * Returns a draft that holds the work of `revision`. If another tab has since saved different work over that
 * revision, the work is stored again as a separate draft.
 */
export function secureDraft(revision: Draft): Draft {
  if (isLatest(revision) || isDeleted(revision)) return revision;

  // Another tab may have changed only the options or the name.
  const holders = draftsHolding(revision.snapshot);
  const holder = holders.find(({ id }) => id === revision.id) ?? holders[0];
  if (holder) return holder;

  // Otherwise the work becomes a draft again. Tabs that all hold this revision choose one id, and so make one draft.
  const branchId = `${revision.id.split("-")[0]}-${revision.savedAt.toString(36)}`;
  const id = [revision.id, branchId].find((each) => revisionKeys(each).length === 0) ?? newId();
  return write({ ...revision, id }, id === revision.id ? undefined : revision);
}

export function deleteDraft(draft: Draft): void {
  // The tombstone comes first, so that no tab finds the draft missing and saves it again.
  writeRecord(keyOf(draft, TOMBSTONE), Date.now(), 0);
  discardDraft(draft);
  for (const key of recordKeys(TOMBSTONE))
    if ((readRecord(key, v.number()) ?? 0) < Date.now() - TOMBSTONE_LIFE_MS) removeRecord(key);
}

/** Removes a draft with no tombstone, so that another tab that shows it keeps it. */
export function discardDraft(draft: Draft): void {
  removeRecord(keyOf(draft));
}

/** Puts a draft back as it was. */
export function restoreDraft(draft: Draft): void {
  if (!recordKeys(REVISION).includes(keyOf(draft))) write(draft);
  for (const key of recordKeys(`${TOMBSTONE}${draft.id}.`)) removeRecord(key);
}

/** Whether the user has deleted this revision, or a later one that replaced it. */
export function isDeleted(draft: Draft): boolean {
  const tombstones = recordKeys(`${TOMBSTONE}${draft.id}.`);
  if (revisionKeys(draft.id).includes(keyOf(draft))) return tombstones.includes(keyOf(draft, TOMBSTONE));
  return tombstones.some((key) => savedAtOf(key) >= draft.savedAt);
}

export function isSameRevision(a: Draft, b: Draft | undefined): boolean {
  return b !== undefined && keyOf(a) === keyOf(b);
}

/** Whether the draft exists only in this tab's memory, because the browser has not stored it yet. */
export function isUnstored(draft: Draft): boolean {
  return unstoredKeys(REVISION).includes(keyOf(draft));
}

export function hasUnstoredDrafts(): boolean {
  return unstoredKeys(REVISION).length > 0;
}

function isLatest(draft: Draft): boolean {
  return Math.max(...revisionKeys(draft.id).map(savedAtOf)) === draft.savedAt;
}

function write(draft: Draft, replaced?: Draft): Draft {
  const { text, options } = draft.snapshot;
  writeRecord(
    keyOf(draft),
    draft,
    text.length + (options.candidate?.length ?? 0) + (options.c?.length ?? 0),
    replaced && keyOf(replaced),
  );
  return draft;
}

function revisionKeys(id: string): string[] {
  return recordKeys(`${REVISION}${id}.`);
}

function keyOf({ id, savedAt }: Draft, prefix = REVISION): string {
  return `${prefix}${id}.${savedAt}`;
}

function savedAtOf(key: string): number {
  return Number(key.split(".").at(-1));
}

function newId(): string {
  const numbers = crypto.getRandomValues(new Uint32Array(2));
  return Array.from(numbers, (number) => number.toString(36).padStart(7, "0")).join("");
}
