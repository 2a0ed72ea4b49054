import { computed } from "@preact/signals";
import type { Place, Slot } from "phiground";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { latest } from "../compiler/results";
import { counterparts, focus, pinned } from "../focus";

/** The ops of the input that another pane has put in focus. */
const litOps = computed(() =>
  focus.value && focus.value.origin !== "report" && latest.value
    ? counterparts(focus.value, "ops", latest.value, "input")
    : [],
);

function isLit(place: Place | undefined): boolean {
  return place !== undefined && litOps.value.some(({ from, to }) => from <= place.from && place.from < to);
}

/** A slot's row in the report. It lights up with the slot's alloca, or with the op that keeps it in memory. */
export function SlotRow({ slot, children }: { slot: Slot; children: ComponentChildren }) {
  const row = useRef<HTMLLIElement>(null);
  const isRowLit = isLit(slot.place) || isLit(slot.blocker);
  const isPinned = isRowLit && focus.value === pinned.value;

  useLayoutEffect(() => {
    const report = row.current?.closest(".report");
    if (!isPinned || !row.current || !report || report.querySelector(".lit-slot") !== row.current) return;
    // The browser's scrollIntoView would also move the stacked page of a phone.
    const outer = report.getBoundingClientRect();
    const inner = row.current.getBoundingClientRect();
    if (inner.top < outer.top || inner.bottom > outer.bottom) report.scrollTop += inner.top - outer.top;
  }, [isPinned]);

  return (
    <li ref={row} class={isRowLit ? "lit-slot" : undefined}>
      {children}
    </li>
  );
}
