// The layers of highlights in an editor: the focused lines and values, and the text that the passes changed.

import { ChangeSet, type Range, StateEffect, type Text } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  type EditorView,
  ViewPlugin,
  type ViewUpdate,
} from "@codemirror/view";
import type { Span } from "../compiler/source-map";
import { linesOf } from "./lines";

/** Returns the spans to mark within a part of the text. Spans outside that part are allowed, and are ignored. */
type SpanFinder = (within: Span) => Span[];

/**
 * Creates a layer of marks, which move along with edits until the `set` effect replaces them all. Only the marks
 * in view are ever built, so a result costs the same whatever the length of the text.
 */
function markLayer(decorate: (spans: Span[], doc: Text) => Range<Decoration>[]) {
  const set = StateEffect.define<SpanFinder>();

  class Layer {
    marks: DecorationSet = Decoration.none;
    #find: SpanFinder | undefined;
    /** The edits made since `#find` was set, through which its spans must be mapped. */
    #edits = ChangeSet.empty(0).desc;

    update({ view, transactions, docChanged, viewportChanged }: ViewUpdate) {
      const before = this.#find;
      for (const { effects, changes } of transactions) {
        const find = effects.findLast((effect) => effect.is(set))?.value;
        if (find) {
          this.#find = find;
          this.#edits = ChangeSet.empty(changes.newLength).desc;
        } else if (this.#find) {
          this.#edits = this.#edits.composeDesc(changes);
        }
      }
      if (this.#find && (this.#find !== before || docChanged || viewportChanged))
        this.#draw(view, this.#find);
    }

    #draw({ viewport, state }: EditorView, find: SpanFinder) {
      const edits = this.#edits;
      const undo = edits.invertedDesc;
      const seen = { from: undo.mapPos(viewport.from, -1), to: undo.mapPos(viewport.to, 1) };
      const spans = find(seen)
        .filter(({ from, to }) => from < seen.to && to > seen.from)
        .map(({ from, to }) => ({
          from: edits.mapPos(Math.max(from, seen.from), 1),
          to: edits.mapPos(Math.min(to, seen.to), -1),
        }))
        .filter(({ from, to }) => from < to);
      this.marks = Decoration.set(decorate(spans, state.doc), true);
    }
  }
  return { set, plugin: ViewPlugin.fromClass(Layer, { decorations: ({ marks }) => marks }) };
}

function textLayer(className: string) {
  const mark = Decoration.mark({ class: className });
  return markLayer((spans) => spans.map(({ from, to }) => mark.range(from, to)));
}

function lineLayer(className: string) {
  const mark = Decoration.line({ class: className });
  return markLayer((spans, doc) => {
    const lines = spans.flatMap(({ from, to }) => [...linesOf(doc, { from, to: to - 1 })]);
    return Array.from(new Set(lines.map(({ from }) => from)), (start) => mark.range(start));
  });
}

export const litValues = textLayer("lit-value");
export const litLines = lineLayer("lit-line");
export const changedText = textLayer("changed-text");
export const changedLines = lineLayer("changed-line");
export const removedLines = lineLayer("removed-line");

export const markLayers = [litValues, litLines, changedText, changedLines, removedLines].map(
  ({ plugin }) => plugin,
);
