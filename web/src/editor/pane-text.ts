// The text that a code pane shows. It may differ from the compiler's text, as when directives are hidden, and its
// source map is then moved to match.

import type { Fold, SourceMap } from "phiground";
import type { Result } from "../compiler/live";
import type { TextPane } from "../focus";
import type { Change } from "./difference";

export type PaneMap = Omit<SourceMap, "symbols">;

export interface PaneText {
  result: Result;
  pane: TextPane;
  text: string;
  map: PaneMap;
  /** Absent in a pane that never folds. */
  folds?: Fold[];
  /** Turns an offset in the compiler's text into one in `text`. */
  offsetOf: (offset: number) => number;
  /** Present if the text compares two stages: `from, to` for the lines that only the earlier stage has. */
  removed?: Uint32Array;
}

/** The compiler's own text for `pane`. */
export function wholeText(result: Result, pane: TextPane): PaneText {
  const text = pane === "input" ? result.text : result.compilation[pane];
  const folds = pane === "asm" ? undefined : result.compilation.folds[pane];
  return { result, pane, text, folds, map: result.compilation.maps[pane], offsetOf: (offset) => offset };
}

/** Applies `changes`, which must be in text order and must not overlap, to a whole text. */
export function rewritten(whole: PaneText, changes: Change[]): PaneText {
  let text = "";
  let copied = 0;
  /** How far the text after each change has moved. */
  const shifts = changes.map(({ from, to, insert }) => {
    text += whole.text.slice(copied, from) + insert;
    copied = to;
    return text.length - to;
  });
  text += whole.text.slice(copied);

  // The number of changes before the last offset. A map's offsets come nearly in order, so the search starts there.
  let passed = 0;
  function offsetOf(offset: number): number {
    while (passed > 0 && (changes[passed - 1] as Change).to > offset) passed -= 1;
    while (passed < changes.length && (changes[passed] as Change).to <= offset) passed += 1;
    return Math.min(offset, changes[passed]?.from ?? offset) + (shifts[passed - 1] ?? 0);
  }

  const moved = (records: Uint32Array, width: number) =>
    records.map((number, at) => (at % width < 2 ? offsetOf(number) : number));
  const { ops, values, changed } = whole.map;
  // Most results are replaced by the next keystroke's before anything is pointed at, so these maps are moved late.
  let movedOps: Uint32Array | undefined;
  let movedValues: Uint32Array | undefined;
  const map = {
    get ops() {
      movedOps ??= moved(ops, 3);
      return movedOps;
    },
    get values() {
      movedValues ??= moved(values, 3);
      return movedValues;
    },
    changed: moved(changed, 2),
  };
  return { ...whole, text, map, offsetOf, folds: whole.folds && [] };
}
