import { Pencil, Trash2 } from "lucide-preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { followDraft, draft as shownDraft } from "../document/autosave";
import { type Draft, isSameRevision, isUnstored, renameDraft } from "../document/drafts";
import { isRefused } from "../document/records";
import { openDraft } from "../document/session";
import { titleOf } from "../document/title";
import { IconButton } from "../ui/IconButton";
import { plural } from "../wording";
import { MenuItem } from "./MenuItem";

const dateFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

interface Props {
  draft: Draft;
  onOpen: () => void;
  onDelete: () => void;
}

export function DraftRow({ draft, onOpen, onDelete }: Props) {
  const [isRenaming, setRenaming] = useState(false);
  const title = useMemo(() => titleOf(draft), [draft]);
  const detail = useMemo(() => detailOf(draft), [draft]);
  const isOpen = isSameRevision(draft, shownDraft.value);

  function finishRenaming(name: string) {
    setRenaming(false);
    if (name === title) return;
    renameDraft(draft, name);
    followDraft();
  }

  return (
    <li>
      {isRenaming ? (
        <NameField title={title} onDone={finishRenaming} />
      ) : (
        <MenuItem
          title={title}
          detail={detail}
          isCurrent={isOpen}
          onClick={() => {
            onOpen();
            openDraft(draft);
          }}
        >
          {isOpen && <span class="badge current">current</span>}
          {isRefused.value && isUnstored(draft) && <span class="badge unstored">not stored</span>}
        </MenuItem>
      )}
      <IconButton icon={Pencil} label="Rename this draft" onClick={() => setRenaming(true)} />
      <IconButton
        icon={Trash2}
        label="Delete this draft"
        // The second click of a double click lands on the next draft, which has moved up.
        onClick={({ detail: clickCount }) => clickCount <= 1 && onDelete()}
      />
    </li>
  );
}

/**
 * The field in which a draft is renamed. Enter or leaving the field submits the new name, and Escape submits the old
 * title.
 */
function NameField({ title, onDone }: { title: string; onDone: (name: string) => void }) {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    field.current?.focus();
    field.current?.select();
  }, []);

  function onKeyDown(event: KeyboardEvent) {
    if (!field.current || event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    // Escape would otherwise close the whole menu.
    event.preventDefault();
    if (event.key === "Escape") field.current.value = title;
    field.current.parentElement?.querySelector("button")?.focus();
  }

  return (
    <input
      ref={field}
      class="draft-name"
      aria-label="Name of the draft"
      defaultValue={title}
      maxLength={100}
      onKeyDown={onKeyDown}
      onBlur={({ currentTarget }) => onDone(currentTarget.value.trim())}
    />
  );
}

function detailOf({ savedAt, snapshot: { text, options } }: Draft): string {
  const parts = [dateFormat.format(savedAt), plural(text.trimEnd().split("\n").length, "line")];
  const markCount = options.marks.length + options.otherMarks.length;
  if (markCount > 0) parts.push(plural(markCount, "mark"));
  if (options.candidate) parts.push("your SSA form");
  return parts.join(" · ");
}
