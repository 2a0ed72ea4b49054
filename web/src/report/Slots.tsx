// The list of verdicts on slots, with its filter and its search.

import type { FunctionOutline } from "phiground";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { latest } from "../compiler/results";
import { currentFunction } from "../functions/state";
import { List } from "../ui/List";
import { StaleBadge } from "../ui/StaleBadge";
import { SlotFilter } from "./lazy";
import { isLit } from "./lighting";
import { filter, judged, query, type Row, rows, scrollTarget, showAllSlots } from "./rows";
import { SlotVerdict } from "./SlotVerdict";
import { sourcePlace } from "./text";

/** A list of no more slots than this is read at a glance, and needs no filter. */
const MOST_UNFILTERED = 4;

/** `children` follow the list, and scroll with it. */
export function Slots({ children }: { children: ComponentChildren }) {
  // The first result does not wait for this code. Without the code, the report merely stays where it is.
  useLayoutEffect(() => {
    const following = import("./following").then(
      ({ followOtherPanes }) => followOtherPanes(),
      () => undefined,
    );
    return () => void following.then((stop) => stop?.());
  }, []);
  const slots = judged.value?.compilation.verifier.slots ?? [];
  const isNarrowed = filter.value !== "all" || query.value !== "";
  return (
    <>
      {(slots.length > 0 || isNarrowed) && (
        <div class="slot-tools">
          <h3>Slots {judged.value !== latest.value && <StaleBadge />}</h3>
          {(slots.length > MOST_UNFILTERED || isNarrowed) && <SlotFilter slots={slots} />}
        </div>
      )}
      <div class="report-body">
        {slots.length > 0 && <SlotList />}
        {isNarrowed && !rows.value.some(({ slot }) => slot) && (
          <p class="pane-note">
            No slot matches.{" "}
            <button type="button" class="link" onClick={showAllSlots}>
              Show all slots
            </button>
          </p>
        )}
        {children}
      </div>
    </>
  );
}

function SlotList() {
  const all = rows.value;
  const keys = useMemo(() => all.map(({ key }) => key), [all]);
  return (
    <List class="slots" keys={keys} target={scrollTarget.value}>
      {(index) => <ListRow row={all[index] as Row} next={all[index + 1]} />}
    </List>
  );
}

function ListRow({ row, next }: { row: Row; next: Row | undefined }) {
  const result = judged.value;
  if (!result) return null;
  if (!row.slot) return row.owner && <FunctionHeading info={row.owner} isEmpty={!next?.slot} />;
  return (
    <div class={isLit.value(row.slot) ? "lit-slot" : undefined}>
      <SlotVerdict result={result} slot={row.slot} owner={row.owner} nth={row.nth} />
    </div>
  );
}

function FunctionHeading({ info, isEmpty }: { info: FunctionOutline; isEmpty: boolean }) {
  const { symbol, name, shortName, source, isLibrary, llvm, slots } = info;
  const isMangled = !symbol.includes(name) || symbol.length > name.length + '@""'.length;
  return (
    <div class="function-heading">
      <h4 title={name}>{isMangled ? shortName : symbol}</h4>
      <small>{isLibrary ? "library" : sourcePlace(source)}</small>
      {isEmpty && <p>{slots.from === slots.to ? "No verdict on any slot." : `No ${filter.value} slot.`}</p>}
      {/* Clang marks every function optnone, so the note would repeat under each heading. */}
      {llvm && !isEmpty && info === currentFunction.value && <p>{llvm}.</p>}
    </div>
  );
}
