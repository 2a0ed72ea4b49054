import { changeOptions } from "../document/session";
import { view } from "../document/state";
import { Segments } from "../ui/Segments";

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
      onChoose={(view) => changeOptions({ view })}
    />
  );
}
