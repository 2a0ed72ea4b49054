// The editor for the SSA form that the user writes by hand.

import { Prec } from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";
import type { Place } from "phiground";
import { latest } from "../compiler/results";
import { editCandidate } from "../document/session";
import { options, showsCandidate } from "../document/state";
import { setLanguage } from "../editor/lines";
import { mountEditor } from "../editor/mount";
import { tools } from "../editor/toolbox";
import { select, typing } from "../editor/typing";
import { check, checking } from "./state";

let mounted: EditorView | undefined;

/** Puts the editor into `parent`, until the returned function is called. */
export function mountCandidate(parent: HTMLElement): () => void {
  const checkNow = () => {
    check();
    return true;
  };
  const { view, unmount } = mountEditor(parent, {
    label: "Your SSA form",
    doc: options.peek().candidate,
    extensions: [
      typing("Write or paste your own SSA form of the input here.", editCandidate),
      Prec.high(keymap.of([{ key: "Mod-Enter", run: checkNow }])),
    ],
    followers: [markFindings],
  });
  mounted = view;
  showsCandidate.value = true;
  return () => {
    showsCandidate.value = mounted !== view;
    unmount();
  };
}

function markFindings(view: EditorView): void {
  if (latest.value) view.dispatch({ effects: setLanguage.of(latest.value.compilation.language) });
  const answer = checking.answer.value;
  if (answer?.candidate !== view.state.doc.toString()) return;
  const findings = answer.grading.submissions.flatMap((grade) => grade.findings);
  const diagnostics = findings.map(({ diagnostic }) => diagnostic);
  tools.value?.underline(view, diagnostics);
}

export function fillCandidate(text: string): void {
  mounted?.dispatch({ changes: { from: 0, to: mounted.state.doc.length, insert: text } });
  mounted?.focus();
}

/** Selects a place in `text`, unless the editor's text has changed since. */
export function goToInCandidate(text: string, place: Place): void {
  if (mounted?.state.doc.toString() === text) select(mounted, place);
}
