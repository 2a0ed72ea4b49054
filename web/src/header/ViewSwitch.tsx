import { changeOptions } from "../document/session";
import type { PageOptions } from "../document/snapshot";
import { view } from "../document/state";
import { settleFunction } from "../functions/state";
import { Segments } from "../ui/Segments";

function choose(chosen: PageOptions["view"]): void {
  if (view.value === "playground") settleFunction();
  changeOptions({ view: chosen });
}

export function ViewSwitch() {
  return (
    <Segments
      class="segments views"
      label="View"
      segments={[
        { value: "playground", label: "Playground" },
        { value: "graphs", label: "Graphs" },
        { value: "lesson", label: "Lesson" },
        { value: "exercise", label: "Exercise" },
      ]}
      chosen={view.value}
      onChoose={choose}
    />
  );
}
