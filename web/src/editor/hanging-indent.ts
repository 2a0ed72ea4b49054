import { countColumn, type Range } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";

const HANG = 2;
/** Deeper text would be left with no room in a narrow pane. */
const MAX_INDENT = 24;

function indentsInView({ state, viewport }: EditorView): DecorationSet {
  const lines: Range<Decoration>[] = [];
  for (let at = viewport.from; at <= viewport.to; ) {
    const { text, from, to } = state.doc.lineAt(at);
    const indent = Math.min(countColumn(text, state.tabSize, text.search(/\S|$/)), MAX_INDENT);
    lines.push(Decoration.line({ attributes: { style: `--hang: ${indent + HANG}ch` } }).range(from));
    at = to + 1;
  }
  return Decoration.set(lines);
}

/** Wraps long lines to the right of their own indentation, so that nesting stays visible. */
export const hangingIndent = [
  EditorView.lineWrapping,
  ViewPlugin.define(
    (view) => ({
      indents: indentsInView(view),
      update({ docChanged, viewportChanged }: ViewUpdate) {
        if (docChanged || viewportChanged) this.indents = indentsInView(view);
      },
    }),
    { decorations: ({ indents }) => indents },
  ),
];
