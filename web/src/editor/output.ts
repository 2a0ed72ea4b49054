// The read-only editors of the IR and the assembly.

import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { type ReadonlySignal, signal } from "@preact/signals";
import type { Result } from "../compiler/live";
import { difference } from "./difference";
import type { LanguageName } from "./languages";
import { setLanguage } from "./lines";
import { changeMarks, focusFollower, pointing } from "./linking";
import { mountEditor } from "./mount";
import type { PaneText } from "./pane-text";
import { toolFollower, tools } from "./toolbox";

export interface Output {
  pane: "ir" | "asm";
  label: string;
  shown: ReadonlySignal<PaneText | null>;
  languageOf: (result?: Result) => LanguageName;
}

/** Puts a read-only editor into `parent`, until the returned function is called. */
export function mountOutput(parent: HTMLElement, { pane, label, shown, languageOf }: Output): () => void {
  // This signal is set only once the result's text is in the editor, so that no mark refers to text that is not
  // there yet.
  const described = signal<PaneText | null>(null);

  function show(view: EditorView) {
    const next = shown.value;
    view.dispatch({
      changes: difference(described.peek()?.text ?? "", next?.text ?? ""),
      effects: [setLanguage.of(languageOf(next?.result)), ...changeMarks(next)],
    });
    if (next?.folds) tools.value?.fold(view, next.folds, next.result.program);
    described.value = next;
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
    followers: [
      show,
      toolFollower((loaded) => loaded.functionFollower(described)),
      focusFollower(pane, described),
    ],
  }).unmount;
}
