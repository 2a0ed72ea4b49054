// Scrolls the report to what is chosen in the other panes, and to the verdict that a link points at.

import { computed, effect, untracked } from "@preact/signals";
import { options } from "../document/state";
import { pin, pinned } from "../focus";
import { currentFunction, visits } from "../functions/state";
import type { RowTarget } from "../ui/List";
import { concernedBy } from "./lighting";
import { focusOnSlot } from "./pointing";
import { filter, judged, query, type Row, rows, scrollTarget } from "./rows";

function scrollTo(isWanted: (row: Row) => boolean | undefined, align: RowTarget["align"]): boolean {
  const index = rows.value.findIndex(isWanted);
  if (index >= 0) scrollTarget.value = { index, align };
  return index >= 0;
}

function scrollToFunction(): void {
  if (!scrollTo(({ owner }) => owner === currentFunction.value, "start")) scrollTo(() => true, "start");
}

/** Goes to the verdict that a link points at, and takes the other panes along. */
function openVerdict(): void {
  const { verdict } = options.value;
  const isNamed = ({ owner, slot, nth }: Row) =>
    owner === currentFunction.value && slot?.name === verdict?.slot && nth === (verdict?.nth ?? 0);
  const slot = verdict && rows.value.find(isNamed)?.slot;
  if (!slot || !judged.value) return;
  scrollTo(isNamed, "auto");
  pin(focusOnSlot(judged.value, slot));
}

const judgedProgram = computed(() => judged.value?.program);

/** Starts following, until the returned function is called. */
export function followOtherPanes(): () => void {
  let shownFunction = currentFunction.peek()?.symbol;
  const stops = [
    effect(() => {
      void [judgedProgram.value, visits.value, filter.value];
      untracked(scrollToFunction);
      shownFunction = currentFunction.peek()?.symbol;
    }),
    effect(() => {
      if (query.value) scrollTarget.value = { index: 0, align: "start" };
      else untracked(scrollToFunction);
    }),
    // The editors open the program first, which would undo their scrolling to the verdict.
    judgedProgram.subscribe(() => queueMicrotask(openVerdict)),
    pinned.subscribe((chosen) => {
      const hasLeftFunction = currentFunction.value?.symbol !== shownFunction;
      shownFunction = currentFunction.value?.symbol;
      if (!chosen || chosen.origin === "report") return;
      const isConcerned = concernedBy(chosen);
      if (!scrollTo(({ slot }) => slot && isConcerned(slot), "auto") && hasLeftFunction) scrollToFunction();
    }),
  ];
  return () => {
    for (const stop of stops) stop();
  };
}
