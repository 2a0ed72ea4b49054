import { history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { type Diagnostic as LintMark, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { computed, effect } from "@preact/signals";
import type { Diagnostic, Place } from "phiground";
import type { Result } from "../compiler/live";
import { latest, shownIr } from "../compiler/results";
import { editText } from "../document/session";
import { text } from "../document/state";
import { CLANG_COMMAND } from "../wording";
import { followFocus, markChanges, pointing } from "./linking";
import { commonSetup, setLanguage } from "./setup";

function ifCurrent(result: Result | null): Result | null {
  return result?.text === text.value ? result : null;
}

const checked = computed(() => ifCurrent(latest.value));
const described = computed(() => ifCurrent(shownIr.value) ?? checked.value);

/** What every editor that takes typing has. */
export const editing = [
  history(),
  bracketMatching(),
  indentOnInput(),
  keymap.of([...historyKeymap, ...lintKeymap]),
];

const extensions = [
  commonSetup("Source text"),
  editing,
  placeholder(`Paste MLIR or LLVM IR here, drop a file, or pick an example.\n\nFrom C: ${CLANG_COMMAND}`),
  pointing("input", described),
  // The page opens a dropped file; the editor would insert it.
  EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
  EditorView.updateListener.of(({ docChanged, state }) => {
    if (docChanged) editText(state.doc.toString());
  }),
];

let mounted: EditorView | undefined;

/** Puts an editor with the document's text into `parent`, until the returned function is called. */
export function mountInput(parent: HTMLElement): () => void {
  const view = new EditorView({ parent, doc: text.peek(), extensions });
  mounted = view;

  const stopFollowing = followFocus(view, "input", described);
  const stopMarking = effect(() => {
    // Until the answer comes, the old marks move along with the edits.
    if (!checked.value) return;
    const { language, verifier } = checked.value.compilation;
    setLanguage(view, language);
    markChanges(view, "input", described.value);
    view.dispatch(setDiagnostics(view.state, verifier.diagnostics.flatMap(lintMarks)));
  });

  return () => {
    stopFollowing();
    stopMarking();
    view.destroy();
  };
}

/** Selects a place that `result` names, unless the text has changed since. */
export function goTo(result: Result, place: Place): void {
  if (mounted && ifCurrent(result)) select(mounted, place);
}

export function select(view: EditorView, { from, to }: Place): void {
  view.focus();
  view.dispatch({
    selection: { anchor: to, head: from },
    effects: EditorView.scrollIntoView(from, { yMargin: 80 }),
    userEvent: "select",
  });
}

export function lintMarks({ from, to, severity, message, notes }: Diagnostic): LintMark[] {
  const related = notes.flatMap(({ place, message }): LintMark[] =>
    place ? [{ from: place.from, to: place.to, severity: "hint", message }] : [],
  );
  return [{ from, to, severity: severity === "note" ? "info" : severity, message }, ...related];
}
