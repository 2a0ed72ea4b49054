import { type EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { Span } from "../compiler/source-map";

/** A set of marks that is replaced as a whole, and moves along with edits until it is. */
function markLayer(decorate: (spans: Span[], state: EditorState) => DecorationSet) {
  const set = StateEffect.define<Span[]>();
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update(marks, { effects, changes, state }) {
      const spans = effects.findLast((effect) => effect.is(set))?.value;
      if (!spans) return marks.map(changes);
      return decorate(
        spans.filter(({ from, to }) => from < to && to <= state.doc.length),
        state,
      );
    },
    provide: (self) => EditorView.decorations.from(self),
  });
  return { field, set };
}

function textLayer(className: string) {
  const mark = Decoration.mark({ class: className });
  return markLayer((spans) =>
    Decoration.set(
      spans.map(({ from, to }) => mark.range(from, to)),
      true,
    ),
  );
}

function lineLayer(className: string) {
  const mark = Decoration.line({ class: className });
  return markLayer((spans, { doc }) => {
    const starts = new Set<number>();
    for (const { from, to } of spans) {
      for (let at = from; at < to; at = doc.lineAt(at).to + 1) starts.add(doc.lineAt(at).from);
    }
    return Decoration.set(
      Array.from(starts, (start) => mark.range(start)),
      true,
    );
  });
}

export const litValues = textLayer("lit-value");
export const litLines = lineLayer("lit-line");
export const changedText = textLayer("changed-text");
export const changedLines = lineLayer("changed-line");

export const markLayers = [litValues, litLines, changedText, changedLines].map(({ field }) => field);
