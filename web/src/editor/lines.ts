// How the lines in view look: their colours, and how they wrap.

import {
  countColumn,
  EditorState,
  type Line,
  RangeSetBuilder,
  StateEffect,
  StateField,
  type Text,
} from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin } from "@codemirror/view";
import type { Span } from "../compiler/source-map";
import { colouredIn, type LanguageName, languages } from "./languages";

const HANG = 2;
/** Deeper text would be left with no room in a narrow pane. */
const MAX_INDENT = 24;

export const setLanguage = StateEffect.define<LanguageName>();

const language = StateField.define({
  create: () => languages.mlir,
  update: (current, { effects }) =>
    effects.reduce((last, effect) => (effect.is(setLanguage) ? languages[effect.value] : last), current),
  provide: (self) =>
    EditorState.languageData.from(self, ({ comment }) => () => [
      { commentTokens: { line: comment }, indentOnInput: /^\s*\}$/ },
    ]),
});

export function* linesOf(doc: Text, { from, to }: Span): Generator<Line> {
  for (let at = from; at <= to; ) {
    const line = doc.lineAt(at);
    yield line;
    at = line.to + 1;
  }
}

function looksInView({ state, viewport }: EditorView): DecorationSet {
  const looks = new RangeSetBuilder<Decoration>();
  for (const { text, from } of linesOf(state.doc, viewport)) {
    // A long line wraps to the right of its own indentation, so that nesting stays visible.
    const indent = Math.min(countColumn(text, state.tabSize, text.search(/\S|$/)), MAX_INDENT);
    looks.add(from, from, Decoration.line({ attributes: { style: `--hang: ${indent + HANG}ch` } }));
    for (const token of colouredIn(text, state.field(language)))
      looks.add(from + token.from, from + token.to, Decoration.mark({ class: token.class }));
  }
  return looks.finish();
}

export const lineLooks = [
  language,
  EditorView.lineWrapping,
  ViewPlugin.define(
    (view) => ({
      looks: looksInView(view),
      update({ docChanged, viewportChanged, startState, state }) {
        if (docChanged || viewportChanged || startState.field(language) !== state.field(language))
          this.looks = looksInView(view);
      },
    }),
    { decorations: ({ looks }) => looks },
  ),
];
