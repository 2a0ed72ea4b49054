import { useState } from "preact/hooks";
import { download } from "../ui/export";
import { plural } from "../wording";

/** The browser takes long to lay out much more than this at once. */
const FIRST = 20_000;
const MORE = 200_000;

/** The start of `text`, with buttons that reach the rest. */
export function LongText({ text, fileName }: { text: string; fileName: string }) {
  const [expanded, setExpanded] = useState({ text, length: FIRST });
  const length = expanded.text === text ? expanded.length : FIRST;
  const hidden = text.length - length;
  return (
    <>
      {text.slice(0, length)}
      {hidden > 0 && (
        <span class="rest">
          <small>… and {plural(hidden, "more character")}</small>
          <button
            type="button"
            class="button more"
            onClick={() => setExpanded({ text, length: length + MORE })}
          >
            Show more
          </button>
          <button type="button" class="button more" onClick={() => download(text, fileName)}>
            Download all
          </button>
        </span>
      )}
    </>
  );
}
