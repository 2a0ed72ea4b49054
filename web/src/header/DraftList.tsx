import { Undo2 } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { saveNow } from "../document/autosave";
import { deleteWithUndo, restorable, undoDeletion } from "../document/deletion";
import { type Draft, listDrafts } from "../document/drafts";
import { DraftRow } from "./DraftRow";
import "../styles/drafts.css";

export function DraftList({ close }: { close: () => void }) {
  useLayoutEffect(saveNow, []);
  const drafts = listDrafts();

  // A change may remove the control that has the focus. The focus then goes to the item in this position.
  const list = useRef<HTMLUListElement>(null);
  const nextFocus = useRef<number | null>(null);
  useLayoutEffect(() => {
    if (nextFocus.current === null) return;
    const items = [...(list.current?.querySelectorAll<HTMLElement>("[data-item]") ?? [])];
    (items[nextFocus.current] ?? items.at(-1))?.focus();
    nextFocus.current = null;
  });

  function remove(draft: Draft, position: number) {
    nextFocus.current = position;
    deleteWithUndo(draft);
  }

  function restore() {
    nextFocus.current = 0;
    undoDeletion();
  }

  const deletedCount = restorable.value.length;
  return (
    <>
      {drafts.length === 0 && <p class="menu-note">Whatever you type is kept here, in this browser.</p>}
      <ul class="drafts" ref={list}>
        {drafts.map((draft, position) => (
          <DraftRow
            key={keyOfRow(draft, drafts)}
            draft={draft}
            onOpen={close}
            onDelete={() => remove(draft, position)}
          />
        ))}
        {deletedCount > 0 && (
          <li>
            <button type="button" class="button restore" data-item onClick={restore}>
              <Undo2 />
              Restore {deletedCount === 1 ? "the deleted draft" : `the ${deletedCount} deleted drafts`}
            </button>
          </li>
        )}
      </ul>
    </>
  );
}

/**
 * Returns a key that stays the same across saves of a draft, so that its row keeps the keyboard focus. An earlier
 * revision that is also listed gets a key of its own.
 */
function keyOfRow(draft: Draft, drafts: Draft[]): string {
  const isNewest = drafts.find(({ id }) => id === draft.id) === draft;
  return isNewest ? draft.id : `${draft.id}.${draft.savedAt}`;
}
