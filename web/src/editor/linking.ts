// Links an editor to the focus that all panes share (see focus.ts). Pointing at an op or a value in the editor sets
// the focus, and the editor highlights whatever has the focus.

import type { Extension, StateEffect } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { ReadonlySignal } from "@preact/signals";
import type { Result } from "../compiler/live";
import { pairsWithin, type Span } from "../compiler/source-map";
import { counterparts, type Focus, focus, focusAt, hovered, pin, pinned, type TextPane } from "../focus";
import { changedLines, changedText, litLines, litValues } from "./marks";
import type { Follower } from "./mount";

/** The result whose map describes the editor's text as it is now, if there is one. */
export type Described = ReadonlySignal<Result | null>;

/** Returns the extension that sets the focus from the pointer and the cursor. */
export function pointing(pane: TextPane, described: Described): Extension {
  return pointingBy(pane, (view, spot, position) => {
    const result = described.peek();
    return result && focusAt(result, pane, spot, view.state.doc.lineAt(position));
  });
}

/** Like `pointing`, for any text. `focusIn` gives the focus for the characters at `spot`, on the line of `position`. */
export function pointingBy(
  pane: Focus["origin"],
  focusIn: (view: EditorView, spot: Span, position: number) => Focus | null,
): Extension {
  return [
    EditorView.editorAttributes.of({ "data-pane": pane }),
    scrollEditorAlone,
    EditorView.domEventObservers({
      pointermove(event, view) {
        if (event.pointerType === "touch") return;
        const { pos, assoc } = view.posAndSideAtCoords(event, false);
        const character = assoc < 0 ? { from: pos - 1, to: pos } : { from: pos, to: pos + 1 };
        // Past the end of a line, the nearest character is not the one pointed at.
        const beyond = event.clientX > (view.coordsForChar(character.from)?.right ?? 0);
        const belowText = event.clientY > view.documentTop + view.lineBlockAt(pos).bottom;
        hovered.value = belowText ? null : focusIn(view, beyond ? { from: 0, to: 0 } : character, pos);
      },
      pointerleave() {
        hovered.value = null;
      },
    }),
    EditorView.updateListener.of(({ view, state, transactions }) => {
      if (!transactions.some((transaction) => transaction.isUserEvent("select"))) return;
      const { head } = state.selection.main;
      pin(focusIn(view, { from: head - 1, to: head + 1 }, head));
    }),
  ];
}

/** The effects that mark what the passes removed from the pane's text, or added to it. */
export function changeMarks(pane: TextPane, result: Result | null): StateEffect<unknown>[] {
  const find = (within: Span) => (result ? pairsWithin(result.compilation.maps[pane].changed, within) : []);
  return [changedLines.set.of(find), ...(pane === "ir" ? [changedText.set.of(find)] : [])];
}

/** Returns a follower that highlights the focus, and scrolls to a focus that was pinned in another pane. */
export function focusFollower(pane: TextPane, described: Described): Follower {
  return focusFollowerBy(pane, (chosen, kind) =>
    described.value ? counterparts(chosen, kind, described.value, pane) : [],
  );
}

/** Like `focusFollower`, for any text. `spansOf` gives the text that stands for the ops or the values of a focus. */
export function focusFollowerBy(
  pane: Focus["origin"],
  spansOf: (chosen: Focus, kind: "ops" | "values", view: EditorView) => Span[],
): Follower {
  let revealed = pinned.peek();
  let isLit = false;
  return (view) => {
    const chosen = focus.value;
    const ops = chosen ? spansOf(chosen, "ops", view) : [];
    const values = chosen ? spansOf(chosen, "values", view) : [];
    const first = ops[0] ?? values[0];
    if (first || isLit)
      view.dispatch({ effects: [litLines.set.of(() => ops), litValues.set.of(() => values)] });
    isLit = Boolean(first);

    if (!chosen || chosen !== pinned.value || chosen === revealed) return;
    revealed = chosen;
    if (first && chosen.origin !== pane) reveal(view, first.from);
  };
}

/** The height of a line that has not been drawn is a guess, so CodeMirror must draw the place before we scroll there. */
function reveal(view: EditorView, position: number): void {
  view.dispatch({ effects: EditorView.scrollIntoView(position, { y: "center" }) });
}

/** Does the scrolling for `reveal`. CodeMirror's own would also move the stacked page of a phone. */
const scrollEditorAlone = EditorView.scrollHandler.of((view, { head }, { y }) => {
  if (y !== "center") return false;
  const line = view.lineBlockAt(head);
  const top = view.documentPadding.top + line.top;
  const { scrollTop, clientHeight } = view.scrollDOM;
  if (top < scrollTop || top + line.height > scrollTop + clientHeight)
    view.scrollDOM.scrollTop = top - clientHeight / 3;
  return true;
});
