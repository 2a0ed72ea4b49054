// Links an editor to the focus that all panes share (see focus.ts). Pointing at an op or a value in the editor sets
// the focus, and the editor highlights whatever has the focus.

import type { Extension, StateEffect } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { ReadonlySignal } from "@preact/signals";
import { pairsWithin, type Span, spansWithIds } from "../compiler/source-map";
import { type Focus, focus, focusAt, hovered, idsIn, pin, pinned, type TextPane } from "../focus";
import { changedLines, changedText, litLines, litValues, removedLines } from "./marks";
import type { Follower } from "./mount";
import type { PaneText } from "./pane-text";
import { tools } from "./toolbox";

/** The editor's text with its map, if some result describes that text as it is now. */
export type Described = ReadonlySignal<PaneText | null>;

/** Returns the extension that sets the focus from the pointer and the cursor. */
export function pointing(pane: TextPane, described: Described): Extension {
  return pointingBy(pane, (view, spot, position) => {
    const shown = described.peek();
    return shown && focusAt(shown, spot, view.state.doc.lineAt(position));
  });
}

/** Like `pointing`, for any text. `focusIn` gives the focus for the characters at `spot`, on the line of `position`. */
export function pointingBy(
  pane: Focus["origin"],
  focusIn: (view: EditorView, spot: Span, position: number) => Focus | null,
): Extension {
  return [
    EditorView.editorAttributes.of({ "data-pane": pane }),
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
export function changeMarks(shown: PaneText | null): StateEffect<unknown>[] {
  const finder = (pairs?: Uint32Array) => (within: Span) => (pairs ? pairsWithin(pairs, within) : []);
  return [
    changedLines.set.of(finder(shown?.map.changed)),
    changedText.set.of(finder(shown?.pane === "ir" ? shown.map.changed : undefined)),
    removedLines.set.of(finder(shown?.removed)),
  ];
}

/** Returns a follower that highlights the focus, and scrolls to a focus that was pinned in another pane. */
export function focusFollower(pane: TextPane, described: Described): Follower {
  return focusFollowerBy(
    pane,
    (chosen, kind) => {
      const shown = described.value;
      return shown ? spansWithIds(shown.map[kind], idsIn(shown.result, chosen, kind)) : [];
    },
    (chosen) => (described.value ? tools.value?.nearestPlace(chosen, described.value) : undefined),
  );
}

/**
 * Like `focusFollower`, for any text. `spansOf` gives the text that stands for the ops or the values of a focus, and
 * `nearestTo` gives a place to scroll to if there is no such text.
 */
export function focusFollowerBy(
  pane: Focus["origin"],
  spansOf: (chosen: Focus, kind: "ops" | "values", view: EditorView) => Span[],
  nearestTo?: (chosen: Focus) => number | undefined,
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

    if (!chosen || chosen !== pinned.value || chosen === revealed || !tools.value) return;
    revealed = chosen;
    const place = chosen.origin === pane ? undefined : (first?.from ?? nearestTo?.(chosen));
    if (place !== undefined) tools.value.reveal(view, place, "center");
  };
}
