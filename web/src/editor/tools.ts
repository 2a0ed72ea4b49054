import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import {
  bracketMatching,
  type IndentContext,
  indentOnInput,
  indentService,
  matchBrackets,
} from "@codemirror/language";
import { diagnosticCount, type Diagnostic as LintMark, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { StateEffect, type Text, Transaction } from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";
import type { Diagnostic } from "phiground";

const reading = [search({ top: true }), keymap.of([...defaultKeymap, ...searchKeymap])];

const editing = [
  history(),
  bracketMatching(),
  indentOnInput(),
  indentService.of(indentation),
  keymap.of([...historyKeymap, ...lintKeymap]),
];

/** Gives `view` its keys. Whatever has been typed over `original` by now becomes the first step to undo. */
export function equip(view: EditorView, original: Text): void {
  const { doc, selection, readOnly } = view.state;
  const effects = StateEffect.appendConfig.of(readOnly ? reading : [reading, editing]);
  if (readOnly || doc === original) return void view.dispatch({ effects });

  const rewound = view.state.update({
    effects,
    changes: { from: 0, to: doc.length, insert: original },
    annotations: Transaction.addToHistory.of(false),
  });
  view.dispatch([
    rewound,
    rewound.state.update({ changes: { from: 0, to: original.length, insert: doc }, selection }),
  ]);
}

/** That of the line before, but deeper after a brace or a label. A closing brace goes under its opening line. */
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

function lintMarks({ from, to, severity, message, notes }: Diagnostic): LintMark[] {
  const related = notes.flatMap(({ place, message }): LintMark[] =>
    place ? [{ from: place.from, to: place.to, severity: "hint", message }] : [],
  );
  return [{ from, to, severity: severity === "note" ? "info" : severity, message }, ...related];
}
