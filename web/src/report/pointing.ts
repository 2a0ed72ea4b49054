import type { Place, Slot } from "phiground";
import type { Result } from "../compiler/live";
import { idsWithin } from "../compiler/source-map";
import { type Focus, hovered } from "../focus";

/** Returns a focus on the op at `place` and on every mention of `value`. */
export function focusOn(result: Result, place: Place, value?: number): Focus {
  const start = { from: place.from, to: place.from + 1 };
  const ops = idsWithin(result.compilation.maps.input.ops, [start]);
  return { result, ops, values: new Set(value === undefined ? [] : [value]), origin: "report" };
}

/** Returns a focus on a slot's alloca and on every value that the slot became. */
export function focusOnSlot(result: Result, { place, value, variable }: Slot): Focus {
  return { ...focusOn(result, place, value), variable };
}

/**
 * Returns event handlers that highlight the focus from `find` while an element has the pointer or the keyboard
 * focus.
 */
export function hoverHandlers(find: () => Focus) {
  const light = () => {
    hovered.value = find();
  };
  const dim = () => {
    hovered.value = null;
  };
  return { onPointerEnter: light, onFocus: light, onPointerLeave: dim, onBlur: dim };
}
