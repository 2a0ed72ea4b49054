// The editor for the document's C.

import { cpp } from "@codemirror/lang-cpp";
import { syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { tagHighlighter, tags } from "@lezer/highlight";
import type { Place } from "phiground";
import { editDocument } from "../document/session";
import { opened } from "../document/state";
import { setLanguage } from "../editor/lines";
import { mountEditor } from "../editor/mount";
import { tools } from "../editor/toolbox";
import { replaceText, select, typing } from "../editor/typing";
import { cResult, lastCResult } from "./compilation";
import { focusFollowerInC, functionFollowerInC, pointingInC } from "./linking";
import { cText } from "./state";

const HINT = "Write or paste C here, or drop a .c file.\nClang turns it into the input below.";

/** The classes are those of code.css, so C has the same colours as IR. */
const colours = tagHighlighter([
  { tag: tags.comment, class: "token-comment" },
  { tag: [tags.processingInstruction, tags.meta], class: "token-meta" },
  { tag: tags.keyword, class: "token-op" },
  { tag: tags.typeName, class: "token-type" },
  { tag: tags.literal, class: "token-literal" },
  { tag: tags.labelName, class: "token-block" },
  { tag: tags.function(tags.definition(tags.variableName)), class: "token-symbol" },
]);

/** The editor lasts as long as the document, so that a change of view keeps the cursor and the steps to undo. */
let editor: ReturnType<typeof mountEditor> | undefined;

opened.subscribe(() => {
  editor?.unmount();
  editor = undefined;
});

/** Puts the editor with the document's C into `parent`. */
export function mountC(parent: HTMLElement): () => void {
  editor ??= mountEditor(parent, {
    label: "C source",
    doc: cText.peek(),
    extensions: [
      cpp(),
      pointingInC,
      keepCursorInSight(),
      syntaxHighlighting(colours),
      typing(HINT, (c, replacesAll) => editDocument({ options: { c } }, replacesAll)),
    ],
    followers: [
      leaveColouringToParser,
      showDocument,
      markDiagnostics,
      functionFollowerInC(),
      focusFollowerInC(),
    ],
  });
  parent.append(editor.view.dom);
  if (cText.peek() === "") editor.view.focus();
  return () => {};
}

/** The list of errors takes its room from the bottom of the editor, which is often where the user is typing. */
function keepCursorInSight(): Extension {
  let height = 0;
  return EditorView.updateListener.of(({ view, state, geometryChanged }) => {
    if (!geometryChanged) return;
    const hasShrunk = view.scrollDOM.clientHeight < height;
    height = view.scrollDOM.clientHeight;
    if (hasShrunk && view.hasFocus)
      view.dispatch({ effects: EditorView.scrollIntoView(state.selection.main.head) });
  });
}

function leaveColouringToParser(view: EditorView): void {
  view.dispatch({ effects: setLanguage.of("plain") });
}

/** The C can also change from outside the editor, as when C that was pasted as the input moves here. */
function showDocument(view: EditorView): void {
  if (cText.value !== undefined) replaceText(view, cText.value);
}

function markDiagnostics(view: EditorView): void {
  // Until clang answers, the old underlines move along with the edits.
  if (cResult.value) tools.value?.underline(view, cResult.value.diagnostics);
  else if (!lastCResult.value) tools.value?.underline(view, []);
}

/** Selects a place in `source`, unless the C has changed since. */
export function goToInC(source: string, place: Place): void {
  if (editor && source === cText.peek()) select(editor.view, place);
}
