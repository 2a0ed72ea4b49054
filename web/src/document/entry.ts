// The history entry names the document, so that reload, Back and Forward show what was there. It names an
// example or a link by the address's fragment, and a draft by the id in its state.

import * as v from "valibot";
import { type Draft, draftSchema } from "./drafts";

/** The most characters of text that an entry may hold. Firefox refuses a history entry of 16 MiB. */
const LONGEST_IN_HISTORY = 4e6;

const entrySchema = v.object({
  draft: v.optional(v.string()),
  /** The draft itself, if the browser has not stored it, so that a reload still finds it. */
  unstored: v.fallback(v.optional(draftSchema), undefined),
  /** Marks an address with no fragment that showed the first example, because there was no draft yet. */
  firstExample: v.optional(v.boolean()),
});

export type Entry = v.InferOutput<typeof entrySchema>;

export function currentEntry(): Entry {
  return v.parse(v.fallback(entrySchema, {}), history.state);
}

/** Returns the entry that names `draft`. With `withCopy`, the entry also holds the draft itself if that fits. */
export function entryFor(draft: Draft, { withCopy }: { withCopy: boolean }): Entry {
  const fits = draft.snapshot.text.length <= LONGEST_IN_HISTORY;
  return { draft: draft.id, unstored: withCopy && fits ? draft : undefined };
}

export function replaceEntry(entry: Entry, fragment = ""): void {
  history.replaceState(entry, "", addressWith(fragment));
}

export function pushEntry(entry: Entry, fragment = ""): void {
  history.pushState(entry, "", addressWith(fragment));
}

export function addressWith(fragment: string): string {
  return location.origin + location.pathname + location.search + (fragment && `#${fragment}`);
}
