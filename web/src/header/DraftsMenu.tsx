import { Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { currentDrafts } from "../document/autosave";
import { type Draft, deleteDraft, saveDraft } from "../document/drafts";
import { openDraft } from "../document/session";
import { inform, notice } from "../notice";
import { IconButton } from "../ui/IconButton";
import { Menu } from "../ui/Menu";
import { plural } from "../wording";
import { MenuItem } from "./MenuItem";

const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function DraftsMenu() {
  return <Menu label="Drafts">{(close) => <DraftList close={close} />}</Menu>;
}

function DraftList({ close }: { close: () => void }) {
  const [drafts, setDrafts] = useState(currentDrafts);

  function remove(draft: Draft) {
    deleteDraft(draft);
    setDrafts(currentDrafts());
    const undo = () => {
      saveDraft(draft.snapshot, undefined);
      notice.value = null;
    };
    inform("Draft deleted.", { label: "Undo", run: undo });
  }

  if (drafts.length === 0) return <p class="menu-note">Whatever you type is kept here, in this browser.</p>;
  return (
    <ul>
      {drafts.map((draft) => (
        <li key={draft.id + draft.savedAt}>
          <MenuItem
            title={titleOf(draft.snapshot.text)}
            detail={`${when.format(draft.savedAt)} · ${plural(draft.snapshot.text.trimEnd().split("\n").length, "line")}`}
            onClick={() => {
              close();
              openDraft(draft);
            }}
          />
          <IconButton icon={Trash2} label="Delete this draft" onClick={() => remove(draft)} />
        </li>
      ))}
    </ul>
  );
}

/** Its first symbol, or else its first words. */
function titleOf(text: string): string {
  return text.match(/@[\w$.]{1,40}/)?.[0] ?? text.match(/\S.{0,40}/)?.[0] ?? "Empty";
}
