// Makes the text that shows just what one pass changed: the lines that it removed and added, with a little context.

import { diffArrays } from "diff";
import type { Compilation } from "phiground";
import type { StagePair } from "../compiler/results";
import { plural } from "../wording";
import type { Change } from "./difference";
import { type PaneText, rewritten, wholeText } from "./pane-text";

const CONTEXT_LINES = 2;
/** A comparison takes time by the square of its edits. A function with more edits is shown as replaced whole. */
const MOST_EDITS = 1500;

interface Run {
  kind: "same" | "added" | "removed";
  lines: string[];
}

/** `comment` starts a comment in the language of the two texts. */
export function stageChanges({ before, after }: StagePair, comment: string): PaneText {
  const whole = wholeText(after, "ir");
  const note = (words: string) => `${comment} ${words}\n`;
  if (before.compilation.ir === whole.text) {
    const insert = note(`${after.options.passes?.at(-1)} changed nothing.`);
    return {
      ...marked(rewritten(whole, [{ from: 0, to: whole.text.length, insert }]), []),
      removed: new Uint32Array(),
    };
  }

  const changes: Change[] = [];
  const marks = { added: [] as number[], removed: [] as number[] };
  // The offsets of the next run in the later stage's text, and in the text that is shown.
  let from = 0;
  let shownFrom = 0;
  for (const runs of pairedParts(before.compilation, after.compilation).map(compare)) {
    for (const [position, { kind, lines }] of runs.entries()) {
      const text = lines.join("");
      let shownLength = text.length;
      if (kind === "same") {
        // A part's first line names its function, so it always stays.
        const head = lines.slice(0, position === 0 ? 1 : CONTEXT_LINES);
        const hidden = lines.slice(head.length, position === runs.length - 1 ? undefined : -CONTEXT_LINES);
        if (hidden.length > 1) {
          const start = from + head.join("").length;
          const length = hidden.join("").length;
          const insert = `  ${note(`… ${plural(hidden.length, "unchanged line")}`)}`;
          changes.push({ from: start, to: start + length, insert });
          shownLength += insert.length - length;
        }
      } else {
        marks[kind].push(shownFrom, shownFrom + shownLength);
        if (kind === "removed") changes.push({ from, to: from, insert: text });
      }
      if (kind !== "removed") from += text.length;
      shownFrom += shownLength;
    }
  }
  return { ...marked(rewritten(whole, changes), marks.added), removed: Uint32Array.from(marks.removed) };
}

function marked(shown: PaneText, added: number[]): PaneText {
  return { ...shown, map: { ...shown.map, changed: Uint32Array.from(added) } };
}

interface PairedPart {
  before: string;
  after: string;
}

/** Cuts both texts at the start of each function that both have, so that each comparison is small. */
function pairedParts(before: Compilation, after: Compilation): PairedPart[] {
  const parts: PairedPart[] = [];
  let beforeFrom = 0;
  let afterFrom = 0;
  for (const [position, { ir }] of after.functions.entries()) {
    const earlier = before.functions[position]?.ir;
    if (!ir || !earlier) continue;
    const beforeTo = lineStart(before.ir, earlier.from);
    const afterTo = lineStart(after.ir, ir.from);
    if (beforeTo < beforeFrom || afterTo < afterFrom) continue;
    parts.push({ before: before.ir.slice(beforeFrom, beforeTo), after: after.ir.slice(afterFrom, afterTo) });
    beforeFrom = beforeTo;
    afterFrom = afterTo;
  }
  return [...parts, { before: before.ir.slice(beforeFrom), after: after.ir.slice(afterFrom) }];
}

function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
}

function compare(part: PairedPart): Run[] {
  const before = part.before.split(/(?<=\n)/);
  const after = part.after.split(/(?<=\n)/);
  const runs = diffArrays(before, after, { maxEditLength: MOST_EDITS });
  if (!runs)
    return [
      { kind: "removed", lines: before },
      { kind: "added", lines: after },
    ];
  return runs.map(({ added, removed, value }) => ({
    kind: added ? "added" : removed ? "removed" : "same",
    lines: value,
  }));
}
