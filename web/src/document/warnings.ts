// Tells the user when some of their work is not stored, for as long as that is so.

import { computed } from "@preact/signals";
import { type Notice, storageNotice } from "../notice";
import { draft } from "./autosave";
import { hasUnstoredDrafts, isDeleted, isUnstored, restoreDraft } from "./drafts";
import { isRefused } from "./records";

/** The ids of the drafts that the user deleted in this tab, so that this tab does not warn of their deletion. */
export const deletedInThisTab = new Set<string>();

const THIS_DRAFT_REFUSED: Notice = {
  kind: "problem",
  message:
    "The browser cannot store this draft: its storage is full or blocked. Download the text before you close the tab.",
};

const OTHER_DRAFT_REFUSED: Notice = {
  kind: "problem",
  message:
    "The browser cannot store the drafts that are marked “not stored”. Download them before you close the tab.",
};

const DELETED_ELSEWHERE: Notice = {
  kind: "problem",
  message: "This draft was deleted in another tab. Its text goes when you leave, unless you edit or keep it.",
  action: { label: "Keep it", run: () => draft.value && restoreDraft(draft.value) },
};

export function warnAboutStorage(): void {
  // A subscriber runs only when the warning changes, so one that was dismissed does not return at each key.
  computed(currentWarning).subscribe((warning) => (storageNotice.value = warning));
}

function currentWarning(): Notice | null {
  const shown = draft.value;
  if (shown && isDeleted(shown) && !deletedInThisTab.has(shown.id)) return DELETED_ELSEWHERE;
  if (!isRefused.value || !hasUnstoredDrafts()) return null;
  return shown && isUnstored(shown) ? THIS_DRAFT_REFUSED : OTHER_DRAFT_REFUSED;
}
