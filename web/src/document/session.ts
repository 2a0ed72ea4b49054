// Each history entry names its document: an example or a permalink by its fragment, a draft by its
// state. So reloading and going back just work.

import { batch } from "@preact/signals";
import { type Example, firstExample } from "../examples/first";
import { complain, inform, notice } from "../notice";
import { messageOf, NOT_LOADED } from "../wording";
import {
  bareAddress,
  currentDrafts,
  draft,
  entryFor,
  saveSoon,
  startAutosave,
  switchDraft,
} from "./autosave";
import { type Draft, restoreDraft } from "./drafts";
import { decodePermalink, encodePermalink } from "./permalink";
import { type PageOptions, type Snapshot, snapshotOf } from "./snapshot";
import { current, opened, options, text } from "./state";

const ADDRESS_DELAY_MS = 120;

let addressTimer: number | undefined;

export async function startSession(): Promise<void> {
  addEventListener("popstate", openAddress);
  startAutosave();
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
  const [{ examples }, { guide }] = await Promise.all([import("../examples"), import("../guide")]).catch(
    () => {
      throw new Error(NOT_LOADED);
    },
  );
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
  clearTimeout(addressTimer);
  const left = switchDraft(itsDraft);
  if (left && !itsDraft)
    inform("Your text is kept under Drafts.", { label: "Back to it", run: () => openDraft(left) });
  else if (notice.value?.kind === "info") notice.value = null;

  batch(() => {
    opened.value += 1;
    text.value = snapshot.text;
    options.value = snapshot.options;
  });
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
