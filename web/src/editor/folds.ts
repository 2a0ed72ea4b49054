// Folds away the long stretches of a text that lie outside its functions. The text itself stays whole.

import { codeFolding, foldEffect, foldedRanges, unfoldAll, unfoldEffect } from "@codemirror/language";
import type { EditorState } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import type { Fold, FoldKind } from "phiground";
import type { Span } from "../compiler/source-map";
import { plural } from "../wording";

/** A shorter stretch is quicker to read than to unfold. */
const SHORTEST_FOLDED = 300;

const CONTENTS: Record<FoldKind, string> = {
  preamble: "types and globals",
  declarations: "declarations",
  attributes: "attributes",
  metadata: "metadata",
};

/** The kind of each range that `fold` has asked for. CodeMirror hands the same object back for its label. */
const kinds = new WeakMap<Span, FoldKind>();

interface Folded {
  program: number;
  /** The folds that the editor was last given. */
  folds: Fold[];
  /** The kinds of fold that the user has opened, which stay open for the rest of the program. */
  openedKinds: Set<FoldKind>;
}

const folded = new WeakMap<EditorView, Folded>();

interface Label {
  kind: FoldKind;
  lines: number;
}

export const folding = [
  codeFolding({
    preparePlaceholder: (state, range): Label => ({
      kind: kinds.get(range) ?? "preamble",
      lines: state.doc.lineAt(range.to).number - state.doc.lineAt(range.from).number + 1,
    }),
    placeholderDOM(_view, unfold, { kind, lines }: Label) {
      const button = document.createElement("button");
      button.type = "button";
      button.className = "fold";
      button.title = "Unfold";
      button.textContent = `${plural(lines, "line")} of ${CONTENTS[kind]}`;
      button.onclick = unfold;
      return button;
    },
  }),
  keymap.of([{ key: "Ctrl-Alt-]", run: unfoldAll }]),
  EditorView.updateListener.of(({ view, startState, state, docChanged }) => {
    const known = folded.get(view);
    if (!known || docChanged || foldedRanges(startState) === foldedRanges(state)) return;
    const startsBefore = new Set(foldsIn(startState).map(({ from }) => from));
    const startsAfter = new Set(foldsIn(state).map(({ from }) => from));
    for (const { from, kind } of known.folds)
      if (startsBefore.has(from) && !startsAfter.has(from)) known.openedKinds.add(kind);
  }),
];

/** Replaces the folds of `view` with `folds`, which describe its text as it is now. */
export function fold(view: EditorView, folds: Fold[], program: number): void {
  const earlier = folded.get(view);
  const openedKinds = earlier?.program === program ? earlier.openedKinds : new Set<FoldKind>();
  const effects = foldsIn(view.state).map((range) => unfoldEffect.of(range));
  for (const { from, to, kind } of folds) {
    if (to - from < SHORTEST_FOLDED || openedKinds.has(kind)) continue;
    const range = { from, to };
    kinds.set(range, kind);
    effects.push(foldEffect.of(range));
  }
  // The folds that this change removes were not opened by the user.
  folded.delete(view);
  if (effects.length > 0) view.dispatch({ effects });
  folded.set(view, { program, folds, openedKinds });
}

function foldsIn(state: EditorState): Span[] {
  const spans: Span[] = [];
  foldedRanges(state).between(0, state.doc.length, (from, to) => void spans.push({ from, to }));
  return spans;
}
