// The editors' key bindings, undo history, search, indentation, underlines, folds and scrolling, and the comparison of two
// stages. toolbox.ts loads this file on demand.

import { defaultKeymap, history, historyField, historyKeymap } from "@codemirror/commands";
import {
  bracketMatching,
  type IndentContext,
  indentOnInput,
  indentService,
  matchBrackets,
} from "@codemirror/language";
import { diagnosticCount, type Diagnostic as LintMark, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, StateEffect, type Text } from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";
import type { Diagnostic } from "phiground";
import { folding } from "./folds";
import { revealing } from "./reveal";
import "../styles/editor-tools.css";

export { fold } from "./folds";
export { functionFollower, nearestPlace } from "./navigation";
export { reveal } from "./reveal";
export { stageChanges } from "./stage-changes";

const reading = [search({ top: true }), folding, revealing, keymap.of([...defaultKeymap, ...searchKeymap])];

const editing = [
  history(),
  bracketMatching(),
  indentOnInput(),
  indentService.of(indentation),
  keymap.of([...historyKeymap, ...lintKeymap]),
];

/** Adds the tools to `view`. Whatever has been typed over `original` by now becomes the first step to undo. */
export function equip(view: EditorView, original: Text): void {
  const { doc, readOnly } = view.state;
  const extensions = readOnly ? reading : [reading, editing, historyBetween(original, doc)];
  view.dispatch({ effects: StateEffect.appendConfig.of(extensions) });
}

/**
 * An undo history whose one step leads from `original` to `current`. The step is recorded in a state of its own:
 * a view that replayed it would lose the line that its scroll position is tied to, and jump to the top.
 */
function historyBetween(original: Text, current: Text): Extension {
  if (current === original) return [];
  const { state } = EditorState.create({ doc: original, extensions: history() }).update({
    changes: { from: 0, to: original.length, insert: current },
  });
  return historyField.init(() => state.field(historyField));
}

/**
 * Indents a line like the line before it, and one level deeper after an opening brace or a label. A closing brace is
 * indented like the line of its opening brace.
 */
function indentation(context: IndentContext, position: number): number {
  const { from, text } = context.lineAt(position);
  const opening = /^\s*\}/.test(text) && matchBrackets(context.state, from + text.indexOf("}") + 1, -1)?.end;
  if (opening) return context.lineIndent(opening.from, -1);
  const before = context.lineAt(context.simulatedBreak === from ? from : Math.max(from - 1, 0), -1);
  return context.lineIndent(before.from, -1) + (/[{:]\s*$/.test(before.text) ? context.unit : 0);
}

export function underline(view: EditorView, diagnostics: Diagnostic[]): void {
  if (diagnostics.length > 0 || diagnosticCount(view.state) > 0)
    view.dispatch(setDiagnostics(view.state, diagnostics.flatMap(lintMarks)));
}

function lintMarks({ from, to, severity, message, notes, refusedBy }: Diagnostic): LintMark[] {
  const related = notes.flatMap(({ place, message }): LintMark[] =>
    place ? [{ from: place.from, to: place.to, severity: "hint", message }] : [],
  );
  const noteSeverity = refusedBy ? "warning" : "info";
  return [{ from, to, severity: severity === "note" ? noteSeverity : severity, message }, ...related];
}
