// The extensions that the writable editors share: those for the input, for C, and for the user's own SSA form.

import { type ChangeSet, EditorState, type Extension, StateField, Transaction } from "@codemirror/state";
import { EditorView, placeholder } from "@codemirror/view";
import type { Span } from "../compiler/source-map";
import { MAX_BYTES, tooLarge } from "../document/snapshot";
import { complain } from "../notice";
import { difference } from "./difference";

/**
 * An edit that removes this share of a text counts as replacing the text, since a selection by hand may miss a line
 * at either end.
 */
const WHOLE_TEXT_SHARE = 0.9;

export function typing(hint: string, onEdit: (text: string, replacesAll: boolean) => void): Extension {
  return [
    placeholder(hint),
    withinLimit,
    asString,
    EditorView.domEventHandlers({
      beforeinput: insertText,
      // The page opens a dropped file; the editor would insert it.
      drop: (event) => Boolean(event.dataTransfer?.files.length),
    }),
    EditorView.updateListener.of(({ docChanged, changes, startState, state, transactions }) => {
      const isByUser = !transactions.some((transaction) => transaction.annotation(Transaction.remote));
      if (docChanged && isByUser)
        onEdit(state.field(asString), replacesAll(changes, startState.field(asString)));
    }),
  ];
}

/** Gives an editor a text that the user did not type. The change is neither reported as an edit nor a step to undo. */
export function replaceText(view: EditorView, newText: string): void {
  const shown = view.state.field(asString);
  if (shown === newText) return;
  const annotations = [Transaction.remote.of(true), Transaction.addToHistory.of(false)];
  view.dispatch({ changes: difference(shown, newText), annotations });
}

function replacesAll(changes: ChangeSet, before: string): boolean {
  let removed = 0;
  changes.iterChangedRanges((from, to) => {
    removed += to - from;
  });
  // The Backspace that takes a text's last character is an ordinary edit.
  return removed > 1 && removed >= WHOLE_TEXT_SHARE * before.trim().length;
}

/**
 * The document as one string. Each edit is spliced in, since joining a million lines again would hold up the typing.
 */
const asString = StateField.define({
  create: ({ doc }) => doc.toString(),
  update(before, { changes }) {
    let after = "";
    let copied = 0;
    changes.iterChanges((from, to, _fromAfter, _toAfter, inserted) => {
      after += before.slice(copied, from) + inserted.toString();
      copied = to;
    });
    return after + before.slice(copied);
  },
});

/**
 * Rejects an edit that makes the text too long. The filter counts characters, which is quick; the compiler refuses a
 * text that is over the limit only in bytes.
 */
const withinLimit = EditorState.transactionFilter.of((transaction) => {
  if (transaction.changes.newLength <= MAX_BYTES) return transaction;
  complain(tooLarge("With that, the text"));
  return [];
});

/**
 * Takes over the typing that the browser does badly. For many lines at once, as from dictation or a phone's
 * clipboard, it lays the page out again for each, which takes seconds. Over a selection, it writes a style
 * attribute, which the Content-Security-Policy refuses.
 */
function insertText({ inputType, data }: InputEvent, view: EditorView): boolean {
  const range = inputType === "insertText" && getSelection()?.getRangeAt(0);
  if (!range || !data || (range.collapsed && !data.includes("\n"))) return false;
  // The editor may not have heard of the latest selection yet.
  const from = view.posAtDOM(range.startContainer, range.startOffset);
  const to = view.posAtDOM(range.endContainer, range.endOffset);
  const insert = view.state.toText(data);
  view.dispatch({
    changes: { from, to, insert },
    selection: { anchor: from + insert.length },
    scrollIntoView: true,
    userEvent: "input.type",
  });
  return true;
}

export function select(view: EditorView, { from, to }: Span): void {
  view.focus();
  view.dispatch({
    selection: { anchor: to, head: from },
    effects: EditorView.scrollIntoView(from, { yMargin: 80 }),
    userEvent: "select",
  });
}
