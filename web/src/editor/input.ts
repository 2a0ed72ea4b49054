import type { EditorView } from "@codemirror/view";
import { computed } from "@preact/signals";
import type { Place } from "phiground";
import type { Result } from "../compiler/live";
import { latest, shownIr } from "../compiler/results";
import { editText } from "../document/session";
import { text } from "../document/state";
import { CLANG_COMMAND } from "../wording";
import { setLanguage } from "./lines";
import { changeMarks, focusFollower, pointing } from "./linking";
import { mountEditor } from "./mount";
import { tools } from "./toolbox";
import { select, typing } from "./typing";

const HINT = `Paste MLIR, LLVM IR or three-address code here, drop a file, or pick an example.\n\nFrom C: ${CLANG_COMMAND}`;

function ifCurrent(result: Result | null): Result | null {
  return result?.text === text.value ? result : null;
}

const checked = computed(() => ifCurrent(latest.value));
const described = computed(() => ifCurrent(shownIr.value) ?? checked.value);

let mounted: EditorView | undefined;

/** Puts an editor with the document's text into `parent`, until the returned function is called. */
export function mountInput(parent: HTMLElement): () => void {
  const { view, unmount } = mountEditor(parent, {
    label: "Source text",
    doc: text.peek(),
    extensions: [typing(HINT, editText), pointing("input", described)],
    followers: [markResult, focusFollower("input", described)],
  });
  mounted = view;
  return unmount;
}

function markResult(view: EditorView): void {
  // Until the answer comes, the old marks move along with the edits.
  if (!checked.value) return;
  const { language, verifier } = checked.value.compilation;
  view.dispatch({ effects: [setLanguage.of(language), ...changeMarks("input", described.value)] });
  tools.value?.underline(view, verifier.diagnostics);
}

/** Selects a place that `result` names, unless the text has changed since. */
export function goTo(result: Result, place: Place): void {
  if (mounted && ifCurrent(result)) select(mounted, place);
}
