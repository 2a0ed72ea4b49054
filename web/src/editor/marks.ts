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

/** Gives the spans to mark in a part of the text. It may give others too. */
type Finder = (within: Span) => Span[];

/**
 * A set of marks that is replaced as a whole, and moves along with edits until it is. Only those in view
 * are ever made, so a result costs the same whatever the length of the text.
 */
function markLayer(decorate: (spans: Span[], doc: Text) => Range<Decoration>[]) {
  const set = StateEffect.define<Finder>();

  class Layer {
    marks: DecorationSet = Decoration.none;
    #find: Finder | undefined;
    /** Since `#find` was set. */
    #edits = ChangeSet.empty(0).desc;

    update({ view, transactions, docChanged, viewportChanged }: ViewUpdate) {
      const before = this.#find;
      for (const { effects, changes } of transactions) {
        const find = effects.findLast((effect) => effect.is(set))?.value;
        if (find) [this.#find, this.#edits] = [find, ChangeSet.empty(changes.newLength).desc];
        else if (this.#find) this.#edits = this.#edits.composeDesc(changes);
      }
      if (this.#find && (this.#find !== before || docChanged || viewportChanged))
        this.#draw(view, this.#find);
    }

    #draw({ viewport, state }: EditorView, find: Finder) {
      const [edits, undo] = [this.#edits, this.#edits.invertedDesc];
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

export const markLayers = [litValues, litLines, changedText, changedLines].map(({ plugin }) => plugin);
