import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { type ReadonlySignal, signal } from "@preact/signals";
import type { Result } from "../compiler/live";
import { difference } from "./difference";
import type { LanguageName } from "./languages";
import { setLanguage } from "./lines";
import { changeMarks, focusFollower, pointing } from "./linking";
import { mountEditor } from "./mount";

export interface Output {
  pane: "ir" | "asm";
  label: string;
  shown: ReadonlySignal<Result | null>;
  languageOf: (result: Result | null) => LanguageName;
}

/** Puts a read-only editor into `parent`, until the returned function is called. */
export function mountOutput(parent: HTMLElement, { pane, label, shown, languageOf }: Output): () => void {
  // This signal is set only once the result's text is in the editor, so that no mark refers to text that is not
  // there yet.
  const described = signal<Result | null>(null);

  function show(view: EditorView) {
    const result = shown.value;
    view.dispatch({
      changes: difference(described.peek()?.compilation[pane] ?? "", result?.compilation[pane] ?? ""),
      effects: [setLanguage.of(languageOf(result)), ...changeMarks(pane, result)],
    });
    described.value = result;
  }

  return mountEditor(parent, {
    label,
    extensions: [
      pointing(pane, described),
      EditorState.readOnly.of(true),
      // Positions count a carriage return like any other character.
      EditorState.lineSeparator.of("\n"),
      // There is a cursor, for the keyboard's sake, but a phone should not offer to type.
      EditorView.contentAttributes.of({ inputmode: "none" }),
    ],
    followers: [show, focusFollower(pane, described)],
  }).unmount;
}
