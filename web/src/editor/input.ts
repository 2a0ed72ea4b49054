// The editor of the Input pane.

import type { StateEffect } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { computed } from "@preact/signals";
import type { Place } from "phiground";
import { looksLikeC } from "../c/state";
import type { Result } from "../compiler/live";
import { latest, shownIr } from "../compiler/results";
import { editText } from "../document/session";
import { opened, program, text } from "../document/state";
import { setLanguage } from "./lines";
import { changeMarks, focusFollower, pointing } from "./linking";
import { mountEditor } from "./mount";
import { wholeText } from "./pane-text";
import { toolFollower, tools } from "./toolbox";
import { replaceText, select, typing } from "./typing";

const HINT = "Paste MLIR, LLVM IR, three-address code or C here, drop a file, or pick an example.";

function ifCurrent(result: Result | null): Result | null {
  return result?.text === text.value ? result : null;
}

/** The result whose diagnostics apply to the text as it is now. */
const checked = computed(() => ifCurrent(latest.value));
/** The result whose source map applies to the text as it is now. */
const described = computed(() => {
  const result = ifCurrent(shownIr.value) ?? checked.value;
  return result && wholeText(result, "input");
});

/** The editor lasts as long as the document, so that switching views keeps the cursor and the undo history. */
let editor: ReturnType<typeof mountEditor> | undefined;
let scrollPosition: StateEffect<unknown> | undefined;
let wantsFocus = false;

/**
 * Whether the text is as it was opened, pasted or compiled from C, with the cursor unmoved since. Only such a text
 * is folded and scrolled unasked.
 */
let isUntouched = true;

const watchTouches = EditorView.updateListener.of(({ transactions }) => {
  if (transactions.some((transaction) => transaction.isUserEvent("select"))) isUntouched = false;
});

function recordEdit(newText: string, replacesAll: boolean): void {
  const before = program.peek();
  editText(newText, replacesAll);
  isUntouched = program.peek() !== before;
}

opened.subscribe(() => {
  editor?.unmount();
  editor = scrollPosition = undefined;
  isUntouched = true;
});

/** Puts the editor with the document's text into `parent`, until the returned function is called. */
export function mountInput(parent: HTMLElement): () => void {
  editor ??= mountEditor(parent, {
    label: "Source text",
    doc: text.peek(),
    extensions: [typing(HINT, recordEdit), watchTouches, pointing("input", described)],
    followers: [
      markResult,
      toolFollower((loaded) => loaded.functionFollower(described, () => isUntouched)),
      focusFollower("input", described),
    ],
  });
  const { view } = editor;
  parent.append(view.dom);
  view.dispatch({ effects: scrollPosition });
  if (wantsFocus) view.focus();
  wantsFocus = false;
  return () => {
    if (editor?.view === view) scrollPosition = view.scrollSnapshot();
  };
}

/** Gives the focus to the editor of the document that has just been opened, once it is drawn. */
export function focusNextInput(): void {
  wantsFocus = true;
}

/** Shows a text that the user did not type. The caller puts the same text into the document. */
export function replaceInput(newText: string): void {
  isUntouched = true;
  if (editor) replaceText(editor.view, newText);
}

function markResult(view: EditorView): void {
  // Until the answer comes, the old marks move along with the edits.
  if (!checked.value) return;
  const { language, verifier, folds } = checked.value.compilation;
  view.dispatch({ effects: [setLanguage.of(language), ...changeMarks(described.value)] });
  if (isUntouched) tools.value?.fold(view, folds.input, checked.value.program);
  tools.value?.underline(view, looksLikeC(checked.value.compilation) ? [] : verifier.diagnostics);
}

/** Selects a place that `result` names, unless the text has changed since. */
export function goTo(result: Result, place: Place): void {
  if (editor && ifCurrent(result)) select(editor.view, place);
}
