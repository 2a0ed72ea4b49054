// Finds where an editor should scroll to: the current function (see functions/state.ts), or the place nearest to a
// focus.

import type { EditorView } from "@codemirror/view";
import { untracked } from "@preact/signals";
import { idsWithin, spansWithIds } from "../compiler/source-map";
import { counterparts, type Focus } from "../focus";
import { currentIn, functionAt, hasSeveralFunctions, visits } from "../functions/state";
import type { Described } from "./linking";
import type { Follower } from "./mount";
import type { PaneText } from "./pane-text";
import { reveal } from "./reveal";

/**
 * Returns a follower that scrolls to the current function when a program opens, when the user goes to a function,
 * and when a switch has rewritten the pane. `mayOpen` can forbid the first of these.
 */
export function functionFollower(described: Described, mayOpen = () => true): Follower {
  let previous: PaneText | undefined;
  let visited = visits.peek();
  return (view) => {
    const shown = described.value;
    const isVisit = visits.value !== visited;
    if (!shown) return;
    const isOpening = shown.result.program !== previous?.result.program;
    const isRewritten = shown.result.text === previous?.result.text && shown.text !== previous.text;
    const hadText = previous !== undefined || view.state.selection.main.head > 0;
    previous = shown;
    visited = visits.value;
    untracked(() => {
      if (isVisit || (isRewritten && hasSeveralFunctions.value)) showFunction(view, shown);
      else if (isOpening && mayOpen()) showTopOrFunction(view, shown, { hadText });
    });
  };
}

function showFunction(view: EditorView, shown: PaneText): void {
  const start = startOfFunction(shown);
  if (start !== undefined) reveal(view, start, "start");
}

/**
 * A function that starts in the upper half of the first screen is shown with what stands above it. An editor's first
 * text starts out at its top, and the user may have scrolled it before this code arrived.
 */
function showTopOrFunction(view: EditorView, shown: PaneText, { hadText }: { hadText: boolean }): void {
  const start = startOfFunction(shown) ?? 0;
  const isNearTop = view.lineBlockAt(start).top < view.scrollDOM.clientHeight / 2;
  if (!isNearTop) reveal(view, start, "start");
  else if (hadText) reveal(view, 0, "start");
}

function startOfFunction({ result, pane, offsetOf }: PaneText): number | undefined {
  const extent = currentIn(result.compilation)?.[pane];
  return extent && offsetOf(extent.from);
}

/**
 * Many ops have no counterpart: a promoted store is gone, and a refused function has no code. The nearest place is
 * then the first op that is left of the rest of the function, or else the function's start.
 */
export function nearestPlace(chosen: Focus, { result, pane, map, offsetOf }: PaneText): number | undefined {
  const [op] = counterparts(chosen, "ops", result, "input");
  const holder = op && functionAt(result.compilation, op.from);
  const extent = holder?.[pane];
  if (!op || !holder || !extent) return undefined;
  const rest = idsWithin(result.compilation.maps.input.ops, [{ from: op.from, to: holder.input.to }]);
  return spansWithIds(map.ops, rest)[0]?.from ?? offsetOf(extent.from);
}
