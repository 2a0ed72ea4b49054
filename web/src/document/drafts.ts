// A save writes a new key, then removes the one revision that it replaces. Nothing is overwritten,
// so tabs need no lock, and none can destroy text that it has not seen.

import * as v from "valibot";
import { complain } from "../notice";
import { keysStartingWith, load, store } from "../storage";
import { FORMAT_VERSION, type Snapshot, snapshotSchema } from "./snapshot";

const draftSchema = v.object({
  version: v.literal(FORMAT_VERSION),
  id: v.string(),
  savedAt: v.number(),
  snapshot: snapshotSchema,
});

export type Draft = v.InferOutput<typeof draftSchema>;

const KEY_START = "draft.";
/** The characters that a browser stores for a site. To try with more would only hold up the typing. */
const QUOTA = 5 * 2 ** 20;

/** Drafts that the browser refused to store. They last as long as the tab. */
const unstored = new Map<string, Draft>();

/** The ids that this tab made. It continues any other draft under a new id. */
const ownIds = new Set<string>();

/** The newest comes first. */
export function listDrafts(): Draft[] {
  const stored = keysStartingWith(KEY_START).flatMap((key) => load(key, draftSchema) ?? []);
  return [...stored, ...unstored.values()].sort((a, b) => b.savedAt - a.savedAt);
}

export function saveDraft(snapshot: Snapshot, previous: Draft | undefined): Draft {
  const id = previous && ownIds.has(previous.id) ? previous.id : newId();
  const savedAt = Math.max(Date.now(), (previous?.savedAt ?? 0) + 1);
  const draft: Draft = { version: FORMAT_VERSION, id, savedAt, snapshot };
  ownIds.add(id);

  if (storeDraft(draft)) {
    if (previous) deleteDraft(previous);
  } else {
    const alreadyTold = previous && unstored.delete(keyOf(previous));
    if (!alreadyTold) complain("The browser cannot store this draft. Download it before you close the tab.");
    unstored.set(keyOf(draft), draft);
  }
  return draft;
}

/** Puts a draft back as it was, if it has gone. */
export function restoreDraft(draft: Draft): void {
  const key = keyOf(draft);
  if (!unstored.has(key) && !keysStartingWith(key).includes(key) && !storeDraft(draft))
    unstored.set(key, draft);
}

export function isUnstored(draft: Draft): boolean {
  return unstored.has(keyOf(draft));
}

export function hasUnstoredDrafts(): boolean {
  return unstored.size > 0;
}

export function deleteDraft(draft: Draft): void {
  unstored.delete(keyOf(draft));
  store(keyOf(draft), null);
}

function storeDraft(draft: Draft): boolean {
  return draft.snapshot.text.length < QUOTA && store(keyOf(draft), draft);
}

function keyOf({ id, savedAt }: Draft): string {
  return `${KEY_START}${id}.${savedAt}`;
}

function newId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(2)), (n) => n.toString(36).padStart(7, "0")).join(
    "",
  );
}
