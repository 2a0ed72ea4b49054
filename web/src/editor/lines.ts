// Decorates the lines in view with syntax colours, and with a hanging indent for when they wrap.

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

const HANGING_INDENT = 2;
/** The deepest indent of a wrapped line, in columns. Deeper text would have no room in a narrow pane. */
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

/** Returns the decorations of one line, at positions that count from the start of that line. */
function decorateLine(text: string, state: EditorState): Range<Decoration>[] {
  // A long line wraps to the right of its own indentation, so that nesting stays visible.
  const indent = Math.min(countColumn(text, state.tabSize, text.search(/\S|$/)), MAX_INDENT);
  return [
    Decoration.line({ attributes: { style: `--hang: ${indent + HANGING_INDENT}ch` } }).range(0),
    ...Array.from(colouredIn(text, state.field(language)), (token) =>
      Decoration.mark({ class: token.class }).range(token.from, token.to),
    ),
  ];
}

class LineDecorator {
  inView: DecorationSet = Decoration.none;
  /** The decorations of each line in view, keyed by the line's text. An edit leaves most lines unchanged. */
  #cache = new Map<string, Range<Decoration>[]>();

  constructor(view: EditorView) {
    this.#draw(view);
  }

  update({ view, docChanged, viewportChanged, startState, state }: ViewUpdate) {
    const hasNewLanguage = startState.field(language) !== state.field(language);
    if (hasNewLanguage) this.#cache.clear();
    if (hasNewLanguage || docChanged || viewportChanged) this.#draw(view);
  }

  #draw({ state, visibleRanges }: EditorView) {
    const before = this.#cache;
    const all = new RangeSetBuilder<Decoration>();
    this.#cache = new Map();
    // The viewport would include the thousands of lines in a fold. A very long line is in several visible ranges.
    const lines = visibleRanges.flatMap((range) => [...linesOf(state.doc, range)]);
    for (const line of lines.filter(({ from }, index) => from !== lines[index - 1]?.from)) {
      const decorations = before.get(line.text) ?? decorateLine(line.text, state);
      this.#cache.set(line.text, decorations);
      for (const { from, to, value } of decorations) all.add(line.from + from, line.from + to, value);
    }
    this.inView = all.finish();
  }
}

export const lineDecorations = [
  language,
  EditorView.lineWrapping,
  ViewPlugin.fromClass(LineDecorator, { decorations: ({ inView }) => inView }),
];
