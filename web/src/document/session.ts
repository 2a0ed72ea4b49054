// Each history entry names its document: an example or a permalink by its fragment, a draft by its
// state. So reloading and going back just work. The first edit of anything else starts a new draft.

import { batch } from "@preact/signals";
import { type Example, firstExample } from "../examples/first";
import { complain, inform, notice } from "../notice";
import { messageOf } from "../wording";
import { type Draft, hasUnstoredDrafts, isUnstored, listDrafts, restoreDraft, saveDraft } from "./drafts";
import { decodePermalink, encodePermalink } from "./permalink";
import { type PageOptions, type Snapshot, snapshotOf } from "./snapshot";
import { opened, options, text } from "./state";

const SAVE_INTERVAL_MS = 250;
const ADDRESS_DELAY_MS = 120;
/** In characters. Firefox refuses an entry of 16 MiB. */
const LONGEST_IN_HISTORY = 4e6;

/** The draft that edits go to, as last saved. */
let draft: Draft | undefined;
let hasUnsavedEdits = false;
let justSaved = false;
let addressTimer: number | undefined;

export async function startSession(): Promise<void> {
  addEventListener("popstate", openAddress);
  addEventListener("pagehide", flush);
  document.addEventListener("visibilitychange", flush);
  addEventListener("beforeunload", (event) => {
    flush();
    if (hasUnstoredDrafts()) event.preventDefault();
  });
  // Another tab removes the revision that it goes on from, but this tab still shows that text.
  addEventListener("storage", () => draft && restoreDraft(draft));
  await openAddress();
}

export function editText(newText: string): void {
  text.value = newText;
  saveSoon();
}

export function editCandidate(candidate: string): void {
  options.value = { ...options.value, candidate };
  saveSoon();
}

export function changeOptions(change: Partial<PageOptions>): void {
  options.value = { ...options.value, ...change };
  // Browsers refuse a burst of changes to the address, such as a dragged slider makes.
  clearTimeout(addressTimer);
  if (draft) saveSoon();
  else addressTimer = setTimeout(keepInAddress, ADDRESS_DELAY_MS);
}

export function openExample(example: Example): void {
  history.pushState(null, "", `#${fragmentOf(example)}`);
  show(exampleSnapshot(example));
}

export function openDraft(chosen: Draft): void {
  history.pushState(entryFor(chosen), "", bareAddress());
  show(chosen.snapshot, chosen);
}

export async function permalink(): Promise<string> {
  return `${bareAddress()}#${await encodePermalink(current())}`;
}

export function currentDrafts(): Draft[] {
  flush();
  return listDrafts();
}

async function openAddress(): Promise<void> {
  const fragment = location.hash.slice(1);
  if (!fragment) return showLatest();

  try {
    const snapshot = await (/^(example|lesson)=/.test(fragment) ? namedExample : decodePermalink)(fragment);
    if (location.hash === `#${fragment}`) show(snapshot);
  } catch (error) {
    showLatest();
    complain(messageOf(error));
  }
}

async function namedExample(fragment: string): Promise<Snapshot> {
  const [{ examples }, { guide }] = await Promise.all([import("../examples"), import("../guide")]);
  const example = [...examples, ...guide].find((each) => fragment === fragmentOf(each));
  if (!example)
    throw new Error("This link names an example that is not here. The Examples menu has them all.");
  return exampleSnapshot(example);
}

/** Shows the draft of this history entry, or else the newest draft, or else the first example. */
function showLatest(): void {
  if (history.state?.unstored) restoreDraft(history.state.unstored);
  const drafts = currentDrafts();
  const latest = drafts.find(({ id }) => id === history.state?.draft) ?? drafts[0];
  if (latest) history.replaceState(entryFor(latest), "", bareAddress());
  show(latest?.snapshot ?? exampleSnapshot(firstExample), latest);
}

function show(snapshot: Snapshot, itsDraft?: Draft): void {
  flush();
  clearTimeout(addressTimer);
  const left = draft;
  draft = itsDraft;
  if (left && !itsDraft)
    inform("Your text is kept under Drafts.", { label: "Back to it", run: () => openDraft(left) });
  else if (notice.value?.kind === "info") notice.value = null;

  batch(() => {
    opened.value += 1;
    text.value = snapshot.text;
    options.value = snapshot.options;
  });
}

/** Saves the first of a burst of edits at once, and the rest at intervals. */
function saveSoon(): void {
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
function entryFor(itsDraft: Draft) {
  const isHeld = isUnstored(itsDraft) && itsDraft.snapshot.text.length <= LONGEST_IN_HISTORY;
  return { draft: itsDraft.id, unstored: isHeld ? itsDraft : undefined };
}

/** Flipping a switch on an example is not worth a draft, but should survive a reload. */
async function keepInAddress(): Promise<void> {
  const encoded = options.value;
  const link = await permalink();
  if (!draft && options.value === encoded) history.replaceState(null, "", link);
}

function fragmentOf({ id, options }: Example): string {
  return `${options?.view ?? "example"}=${id}`;
}

function exampleSnapshot(example: Example): Snapshot {
  return snapshotOf(example.text, { syntax: options.value.syntax, ...example.options });
}

export function current(): Snapshot {
  return { text: text.value, options: options.value };
}

function bareAddress(): string {
  return location.origin + location.pathname + location.search;
}
