import type { Slot } from "phiground";
import { Segments } from "../ui/Segments";
import { type Filter, filter, query } from "./rows";
import "../styles/field.css";

const FILTERS: Record<Filter, string> = { all: "All", kept: "Kept", promoted: "Promoted" };

export function SlotFilter({ slots }: { slots: Slot[] }) {
  const segments = (["all", "kept", "promoted"] as const).map((value) => {
    const count = slots.filter(({ outcome }) => value === "all" || outcome === value).length;
    return { value, label: `${FILTERS[value]} ${count.toLocaleString("en")}` };
  });
  return (
    <>
      <input
        type="search"
        class="field"
        aria-label="Search the slots"
        placeholder="Variable or function"
        value={query.value}
        onInput={({ currentTarget }) => (query.value = currentTarget.value)}
      />
      <Segments
        label="Show the slots that are"
        segments={segments}
        chosen={filter.value}
        onChoose={(chosen) => (filter.value = chosen)}
      />
    </>
  );
}
