// Deletes drafts, and lets the user undo a deletion.

import { batch, signal } from "@preact/signals";
import { inform, notice } from "../notice";
import { draft } from "./autosave";
import { type Draft, deleteDraft, isSameRevision, restoreDraft } from "./drafts";
import { deletedInThisTab } from "./warnings";

/** The drafts that Undo restores: all that were deleted while its notice stayed up. */
export const restorable = signal<Draft[]>([]);

const undo = { label: "Undo", run: undoDeletion };

export function deleteWithUndo(chosen: Draft): void {
  const deleted = notice.value?.action === undo ? [...restorable.value, chosen] : [chosen];
  restorable.value = deleted;
  deletedInThisTab.add(chosen.id);
  deleteDraft(chosen);

  const summary = deleted.length === 1 ? "Draft deleted." : `${deleted.length} drafts deleted.`;
  const wasOpen = deleted.some((each) => isSameRevision(each, draft.value));
  inform(wasOpen ? `${summary} The open text is saved again only if you edit it.` : summary, undo);
}

export function undoDeletion(): void {
  batch(() => {
    for (const each of restorable.value) {
      restoreDraft(each);
      deletedInThisTab.delete(each.id);
    }
    restorable.value = [];
    if (notice.value?.action === undo) notice.value = null;
  });
}
