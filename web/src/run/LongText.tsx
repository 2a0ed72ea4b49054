import { useState } from "preact/hooks";
import { download } from "../ui/export";
import { plural } from "../wording";

/** The number of characters shown at first. The browser is slow to lay out much more at once. */
const INITIAL_LENGTH = 20_000;
const LENGTH_STEP = 200_000;

/** The start of `text`, with buttons that reach the rest. */
export function LongText({ text, fileName }: { text: string; fileName: string }) {
  const [expanded, setExpanded] = useState({ text, length: INITIAL_LENGTH });
  const length = expanded.text === text ? expanded.length : INITIAL_LENGTH;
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
            onClick={() => setExpanded({ text, length: length + LENGTH_STEP })}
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
