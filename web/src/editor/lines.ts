// How the lines in view look: their colours, and how they wrap.

import {
  countColumn,
  EditorState,
  type Line,
  type Range,
  RangeSetBuilder,
  StateEffect,
  StateField,
  type Text,
} from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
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

/** Its positions count from the start of the line. */
function lookOf(text: string, state: EditorState): Range<Decoration>[] {
  // A long line wraps to the right of its own indentation, so that nesting stays visible.
  const indent = Math.min(countColumn(text, state.tabSize, text.search(/\S|$/)), MAX_INDENT);
  return [
    Decoration.line({ attributes: { style: `--hang: ${indent + HANG}ch` } }).range(0),
    ...Array.from(colouredIn(text, state.field(language)), (token) =>
      Decoration.mark({ class: token.class }).range(token.from, token.to),
    ),
  ];
}

class Looks {
  inView: DecorationSet = Decoration.none;
  /** By the text of each line in view. An edit leaves most of them there. */
  #known = new Map<string, Range<Decoration>[]>();

  constructor(view: EditorView) {
    this.#draw(view);
  }

  update({ view, docChanged, viewportChanged, startState, state }: ViewUpdate) {
    const hasNewLanguage = startState.field(language) !== state.field(language);
    if (hasNewLanguage) this.#known.clear();
    if (hasNewLanguage || docChanged || viewportChanged) this.#draw(view);
  }

  #draw({ state, viewport }: EditorView) {
    const [before, all] = [this.#known, new RangeSetBuilder<Decoration>()];
    this.#known = new Map();
    for (const line of linesOf(state.doc, viewport)) {
      const look = before.get(line.text) ?? lookOf(line.text, state);
      this.#known.set(line.text, look);
      for (const { from, to, value } of look) all.add(line.from + from, line.from + to, value);
    }
    this.inView = all.finish();
  }
}

export const lineLooks = [
  language,
  EditorView.lineWrapping,
  ViewPlugin.fromClass(Looks, { decorations: ({ inView }) => inView }),
];
