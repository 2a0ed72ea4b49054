// The focus is the ops and values that the user points at. This file holds the focus, and finds its counterparts:
// the text that stands for the same ops and values in each pane.

import { batch, computed, signal } from "@preact/signals";
import type { Compilation } from "phiground";
import type { Result } from "./compiler/live";
import { latest } from "./compiler/results";
import { idsWithin, type Span, spansWithIds } from "./compiler/source-map";

export type TextPane = Exclude<keyof Compilation["maps"], "debug">;

/** Ops and values, by their ids in one result. */
export interface Focus {
  result: Result;
  ops: ReadonlySet<number>;
  values: ReadonlySet<number>;
  /** The pane in which the focus was chosen. That pane does not scroll to show the focus. */
  origin: TextPane | "report" | "graph" | "c";
}

export const hovered = signal<Focus | null>(null);

/** The focus that was chosen with the cursor or by a click. The other panes scroll to it. */
export const pinned = signal<Focus | null>(null);

export const focus = computed(() => hovered.value ?? pinned.value);

export function pin(chosen: Focus | null): void {
  batch(() => {
    hovered.value = null;
    pinned.value = chosen;
  });
}

latest.subscribe(() => pin(null));

/** Returns a focus on the value and the op at `spot`. If no op is at `spot`, the focus takes the ops of `line`. */
export function focusAt(result: Result, pane: TextPane, spot: Span, line: Span): Focus {
  const map = result.compilation.maps[pane];
  const ops = idsWithin(map.ops, [spot]);
  const values = idsWithin(map.values, [spot]);
  return { result, ops: ops.size > 0 ? ops : idsWithin(map.ops, [line]), values, origin: pane };
}

/** The text in `pane` of `shown` that stands for the ops or the values of `chosen`. */
export function counterparts(chosen: Focus, kind: "ops" | "values", shown: Result, pane: TextPane): Span[] {
  const { maps } = shown.compilation;
  if (chosen.result === shown) return spansWithIds(maps[pane][kind], chosen[kind]);
  if (chosen.result.text !== shown.text) return [];

  // Two compilations of one text may number things differently, but they agree on the input.
  const inInput = spansWithIds(chosen.result.compilation.maps.input[kind], chosen[kind]);
  return spansWithIds(maps[pane][kind], idsWithin(maps.input[kind], inInput));
}
