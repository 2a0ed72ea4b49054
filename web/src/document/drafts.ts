// Each draft has a storage key of its own, so that saving one can never harm another.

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

/** Drafts that the browser refused to store. They last as long as the tab. */
const unstored = new Map<string, Draft>();

/** The newest comes first. */
export function listDrafts(): Draft[] {
  const stored = keysStartingWith(KEY_START).flatMap((key) => load(key, draftSchema) ?? []);
  return [...stored.filter(({ id }) => !unstored.has(id)), ...unstored.values()].sort(
    (a, b) => b.savedAt - a.savedAt,
  );
}

/** Saves over `previous`, unless another tab has changed that since: then both versions are kept. */
export function saveDraft(snapshot: Snapshot, previous: Draft | undefined): Draft {
  const id = previous && isCurrent(previous) ? previous.id : newId();
  const draft: Draft = { version: FORMAT_VERSION, id, savedAt: Date.now(), snapshot };
  if (store(KEY_START + id, draft)) {
    unstored.delete(id);
  } else {
    if (!unstored.has(id))
      complain("The browser cannot store this draft. Download it before you close the tab.");
    unstored.set(id, draft);
  }
  return draft;
}

export function deleteDraft({ id }: Draft): void {
  unstored.delete(id);
  store(KEY_START + id, null);
}

function isCurrent({ id, savedAt }: Draft): boolean {
  return (unstored.get(id) ?? load(KEY_START + id, draftSchema))?.savedAt === savedAt;
}

function newId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(2)), (n) => n.toString(36).padStart(7, "0")).join(
    "",
  );
}
