import { batch } from "@preact/signals";
import { changeOptions, openExample } from "../document/session";
import { view } from "../document/state";
import type { Example } from "../examples/first";

/** Opens a guided example without leaving the graphs or the exercise for the lesson. */
export function openGuided(example: Example): void {
  const before = view.value;
  batch(() => {
    openExample(example);
    if (before !== view.value) changeOptions({ view: before });
  });
}
