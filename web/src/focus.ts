// The focus is the ops and values that the user points at. This file holds the focus, and finds its counterparts:
// the text that stands for the same ops and values in each pane.
//
// A "variable" is a slot of the input, with all the values that it became. The compiler numbers the variables, and a
// number means the same under every pipeline.

import { batch, computed, signal } from "@preact/signals";
import type { Compilation } from "phiground";
import type { Result } from "./compiler/live";
import { latest } from "./compiler/results";
import {
  idsOfVariable,
  idsWithin,
  pairsWithin,
  type Span,
  spansWithIds,
  spansWithin,
  variablesWith,
} from "./compiler/source-map";
import type { PaneText } from "./editor/pane-text";

export type TextPane = "input" | "ir" | "asm";

/** Ops and values, by their ids in one result. */
export interface Focus {
  result: Result;
  ops: ReadonlySet<number>;
  values: ReadonlySet<number>;
  /** A variable, all of whose values have the focus too. */
  variable?: number;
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
export function focusAt(pane: PaneText, spot: Span, line: Span): Focus {
  const { result, map, pane: origin } = pane;
  const opsAtSpot = idsWithin(map.ops, [spot]);
  const ops = opsAtSpot.size > 0 ? opsAtSpot : idsWithin(map.ops, [line]);
  const values = idsWithin(map.values, [spot]);
  const chosen = { result, ops, values, origin };

  // An alloca, a load or a store stands for its variable. A copy from one slot to another stands for neither.
  const [variable, otherVariable] = variablesWith(result.compilation.maps.variables.ops, ops);
  const isAccess = variable !== undefined && otherVariable === undefined;
  if (isAccess && (values.size === 0 || isResultOfWrittenOp(pane, spot))) return { ...chosen, variable };
  return withOwner(chosen);
}

/** Whether `spot` is on the name that an op begins with. A new φ does not count, though it has its alloca's id. */
function isResultOfWrittenOp({ map, pane }: PaneText, spot: Span): boolean {
  if (pane === "ir" && pairsWithin(map.changed, spot).length > 0) return false;
  const [value] = spansWithin(map.values, spot);
  return spansWithin(map.ops, spot).some(({ from }) => from === value?.from);
}

/** Widens a focus on the address of a slot to its whole variable, and a focus on a φ to the addresses of its slot. */
export function withOwner(chosen: Focus): Focus {
  const { compilation } = chosen.result;
  const [variable] = variablesWith(compilation.maps.variables.owned, chosen.values);
  if (variable === undefined) return chosen;
  const addresses = addressesOf(compilation, variable);
  if (addresses.some((address) => chosen.values.has(address))) return { ...chosen, variable };
  return { ...chosen, values: new Set([...chosen.values, ...addresses]) };
}

function addressesOf({ maps, verifier }: Compilation, variable: number): number[] {
  const slots = verifier.slots.filter((slot) => slot.variable === variable);
  const phis = new Set(slots.flatMap(({ merges }) => merges.map(({ value }) => value)));
  return idsOfVariable(maps.variables.owned, variable).filter((id) => !phis.has(id));
}

/** The ids that `shown` has for the ops or the values of `chosen`. */
export function idsIn(shown: Result, chosen: Focus, kind: "ops" | "values"): ReadonlySet<number> {
  const { maps } = shown.compilation;
  let ids = chosen[kind];
  if (chosen.result !== shown) {
    if (chosen.result.text !== shown.text) return new Set();
    // Two compilations of one text may number things differently, but they agree on the input.
    ids = idsWithin(maps.input[kind], spansWithIds(chosen.result.compilation.maps.input[kind], ids));
  }
  if (kind === "ops" || chosen.variable === undefined) return ids;
  return new Set([...ids, ...idsOfVariable(maps.variables.values, chosen.variable)]);
}

/** The text in `pane` of `shown` that stands for the ops or the values of `chosen`. */
export function counterparts(chosen: Focus, kind: "ops" | "values", shown: Result, pane: TextPane): Span[] {
  return spansWithIds(shown.compilation.maps[pane][kind], idsIn(shown, chosen, kind));
}
