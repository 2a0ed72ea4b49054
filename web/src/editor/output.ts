import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { type ReadonlySignal, signal } from "@preact/signals";
import type { Result } from "../compiler/live";
import type { LanguageName } from "./languages";
import { followFocus, markChanges, pointing } from "./linking";
import { commonSetup, setLanguage } from "./setup";

export interface Output {
  pane: "ir" | "asm";
  label: string;
  shown: ReadonlySignal<Result | null>;
  languageOf: (result: Result) => LanguageName;
}

/** Puts a read-only editor into `parent`, until the returned function is called. */
export function mountOutput(parent: HTMLElement, { pane, label, shown, languageOf }: Output): () => void {
  // Set only once the text is in the editor, so that no mark can run ahead of it.
  const described = signal<Result | null>(null);
  const view = new EditorView({
    parent,
    extensions: [
      commonSetup(label),
      pointing(pane, described),
      EditorState.readOnly.of(true),
      // Positions count a carriage return like any other character.
      EditorState.lineSeparator.of("\n"),
      // There is a cursor, for the keyboard's sake, but a phone should not offer to type.
      EditorView.contentAttributes.of({ inputmode: "none" }),
    ],
  });

  const stopFollowing = followFocus(view, pane, described);
  const stopShowing = shown.subscribe((result) => {
    const [before, after] = [described.peek(), result].map((each) => each?.compilation[pane]);
    view.dispatch({ changes: difference(before ?? "", after ?? "") });
    if (result) setLanguage(view, languageOf(result));
    markChanges(view, pane, result);
    described.value = result;
  });

  return () => {
    stopFollowing();
    stopShowing();
    view.destroy();
  };
}

/** One change that spares the common start and end, which keeps the scroll position and the colours. */
function difference(before: string, after: string) {
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  while (start < shorter && before.charCodeAt(start) === after.charCodeAt(start)) start++;
  let end = 0;
  while (end < shorter - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  return { from: start, to: before.length - end, insert: after.slice(start, after.length - end) };
}
