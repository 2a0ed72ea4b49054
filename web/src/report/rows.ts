// The rows of the report's list of slots: a heading for each function, and the verdicts that pass the filter.

import { computed, signal } from "@preact/signals";
import type { FunctionOutline, Outcome, Slot } from "phiground";
import { lastGood, latest } from "../compiler/results";
import { program } from "../document/state";
import { currentFunction, hasSeveralFunctions, ownFirst } from "../functions/state";
import type { RowTarget } from "../ui/List";
import { matcherOf } from "../ui/search";

export type Filter = "all" | Exclude<Outcome, "split">;

export const filter = signal<Filter>("all");
export const query = signal("");

export function showAllSlots(): void {
  filter.value = "all";
  query.value = "";
}

program.subscribe(showAllSlots);

/** The result whose verdicts are listed. While a text has a typo, the last valid version keeps the list in place. */
export const judged = computed(() =>
  lastGood.value?.program === latest.value?.program ? lastGood.value : null,
);

export interface Row {
  /** Identifies the row across edits, which move most slots in the text. */
  key: string;
  /** Absent for a slot outside any function. */
  owner?: FunctionOutline;
  /** Absent for a function's heading. */
  slot?: Slot;
  /** The number of earlier slots in the function that have the same name. */
  nth?: number;
}

export const rows = computed((): Row[] => {
  const compilation = judged.value?.compilation;
  if (!compilation) return [];
  const { slots } = compilation.verifier;
  const matches = matcherOf(query.value);
  const isListed = ({ slot, owner }: Required<Pick<Row, "slot">> & Row) =>
    (filter.value === "all" || slot.outcome === filter.value) &&
    (!query.value || matches(`${owner?.shortName} ${slot.name} ${slot.source?.name ?? ""} ${slot.reason}`));

  const timesSeen = new Map<string, number>();
  function countOccurrence(name: string): number {
    const earlier = timesSeen.get(name) ?? 0;
    timesSeen.set(name, earlier + 1);
    return earlier;
  }

  function verdictRows(group: Slot[], groupKey: string, owner?: FunctionOutline): Row[] {
    const all = group.map((slot) => {
      const nth = countOccurrence(`${groupKey} ${slot.name}`);
      return { key: `${groupKey} ${slot.name} ${nth}`, owner, slot, nth };
    });
    return all.filter(isListed);
  }

  // The current function has a heading even with nothing under it, so that there is somewhere to go.
  const alwaysHeaded = hasSeveralFunctions.value && !query.value ? currentFunction.value : undefined;
  const inFunctions = ownFirst(compilation.functions).flatMap((owner) => {
    const key = `${countOccurrence(owner.symbol)}${owner.symbol}`;
    const verdicts = verdictRows(slots.slice(owner.slots.from, owner.slots.to), key, owner);
    return verdicts.length > 0 || owner === alwaysHeaded ? [{ key, owner }, ...verdicts] : [];
  });
  const outside = slots.filter(({ functionIndex }) => functionIndex === undefined);
  return [...verdictRows(outside, ""), ...inFunctions];
});

export const scrollTarget = signal<RowTarget | null>(null);

/** The stages follow the last verdict. */
export function showStages(): void {
  scrollTarget.value = { index: rows.value.length - 1, align: "start" };
}

/** A long list of verdicts needs all the room, and the stages below it are hard to find. */
export const hasManyRows = computed(() => (judged.value?.compilation.verifier.slots.length ?? 0) > 12);
