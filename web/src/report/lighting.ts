// Finds the verdicts on whatever is pointed at.

import { computed } from "@preact/signals";
import type { Place, Slot } from "phiground";
import { variablesWith } from "../compiler/source-map";
import { counterparts, type Focus, focus, idsIn } from "../focus";
import { judged } from "./rows";

/** Returns a test of whether `chosen` is on a slot, on one of its φs, or on the op that keeps the slot in memory. */
export function concernedBy(chosen: Focus | null): (slot: Slot) => boolean {
  const result = judged.value;
  if (!chosen || chosen.result.text !== result?.text) return () => false;
  if (chosen.variable !== undefined) return ({ variable }) => variable === chosen.variable;

  const maps = result.compilation.maps.variables;
  const ops = idsIn(result, chosen, "ops");
  const owners = variablesWith(maps.owned, idsIn(result, chosen, "values"));
  // A block or a line of C accesses too many slots for them to stand out.
  const variables = ops.size === 1 ? [...owners, ...variablesWith(maps.ops, ops)] : owners;
  const spans = chosen.origin === "report" ? [] : counterparts(chosen, "ops", result, "input");
  const hasFocus = (place?: Place) =>
    spans.some(({ from, to }) => place && from <= place.from && place.from < to);
  return ({ variable, place, blocker }) =>
    variables.includes(variable) || hasFocus(place) || hasFocus(blocker);
}

export const isLit = computed(() => concernedBy(focus.value));
