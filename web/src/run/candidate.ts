// The editor for the SSA form that the user writes by hand.

import { setDiagnostics } from "@codemirror/lint";
import { Prec } from "@codemirror/state";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { effect } from "@preact/signals";
import type { Place } from "phiground";
import { latest } from "../compiler/results";
import { editCandidate } from "../document/session";
import { options } from "../document/state";
import { editing, lintMarks, select } from "../editor/input";
import { commonSetup, setLanguage } from "../editor/setup";
import { check, checking } from "./state";

let mounted: EditorView | undefined;

/** Puts the editor into `parent`, until the returned function is called. */
export function mountCandidate(parent: HTMLElement): () => void {
  const compareNow = () => {
    check();
    return true;
  };
  const view = new EditorView({
    parent,
    doc: options.peek().candidate,
    extensions: [
      commonSetup("Your SSA form"),
      editing,
      placeholder("Write or paste your own SSA form of the input here."),
      Prec.high(keymap.of([{ key: "Mod-Enter", run: compareNow }])),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged) editCandidate(state.doc.toString());
      }),
    ],
  });
  mounted = view;

  const stopMarking = effect(() => {
    if (latest.value) setLanguage(view, latest.value.compilation.language);
    const answer = checking.answer.value;
    if (answer?.candidate !== view.state.doc.toString()) return;
    const { candidateErrors, functions } = answer.comparison;
    const stops = functions.flatMap(({ witness }) => witness?.candidate.stop ?? []);
    view.dispatch(setDiagnostics(view.state, [...candidateErrors, ...stops].flatMap(lintMarks)));
  });

  return () => {
    stopMarking();
    view.destroy();
  };
}

export function fillCandidate(text: string): void {
  mounted?.dispatch({ changes: { from: 0, to: mounted.state.doc.length, insert: text } });
  mounted?.focus();
}

/** Selects a place in `text`, unless the editor's text has changed since. */
export function goToInCandidate(text: string, place: Place): void {
  if (mounted?.state.doc.toString() === text) select(mounted, place);
}
