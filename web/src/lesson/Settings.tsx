import type { MergeCounts, Notation, Placement } from "phiground";
import { changeOptions } from "../document/session";
import { options, view } from "../document/state";
import { marksAfterSwitch } from "../exercise/marks";
import { Segments } from "../ui/Segments";
import { type Shown, shown } from "./board";
import { changeCourse } from "./course";

const PLACEMENTS: { value: Placement; title: string; count: keyof MergeCounts }[] = [
  { value: "minimal", title: "Minimal", count: "minimal" },
  { value: "semi-pruned", title: "Semi-pruned", count: "semiPruned" },
  { value: "pruned", title: "Pruned", count: "pruned" },
];

const NOTATIONS: { value: Notation; label: string }[] = [
  { value: "textbook", label: "Textbook" },
  { value: "phis", label: "Phis" },
  { value: "arguments", label: "Arguments" },
];

export function Settings() {
  const now = shown.value;
  if (!now) return null;
  const { functions, function: facts, slot, isStructured, notations } = now.outline;
  const { lowered } = options.value;
  return (
    <>
      {functions.length > 1 && (
        <Picker
          label="Function"
          names={[...new Set(functions)]}
          chosen={facts.name}
          onChoose={(name) => name && chooseFunction(name, now)}
        />
      )}
      {view.value !== "graphs" && (
        <Picker
          label="Slot"
          all="all"
          names={facts.slots.map(({ name }) => name)}
          chosen={slot}
          onChoose={(slot) => changeCourse({ slot })}
        />
      )}
      <PlacementSwitch now={now} />
      {notations.length > 1 && (
        <div class="setting">
          <span>Notation</span>
          <Segments
            label="Notation"
            segments={NOTATIONS}
            chosen={options.value.notation ?? now.notation}
            onChoose={(notation) => changeOptions({ notation })}
          />
        </div>
      )}
      {(isStructured || lowered) && (
        <label class="setting tick">
          <input type="checkbox" checked={lowered} onChange={() => changeCourse({ lowered: !lowered })} />
          Lower to blocks
        </label>
      )}
    </>
  );
}

function chooseFunction(name: string, { outline }: Shown): void {
  // The outline may still be that of the function before the last choice.
  const chosen = options.value.function;
  const from = chosen !== undefined && outline.functions.includes(chosen) ? chosen : outline.function.name;
  changeOptions({ function: name, slot: undefined, step: undefined, ...marksAfterSwitch(from, name) });
}

function PlacementSwitch({ now }: { now: Shown }) {
  const segments = PLACEMENTS.map(({ value, title, count }) => ({
    value,
    label: (
      <>
        {title}{" "}
        {view.value !== "exercise" && (
          <b title="Merges in the whole function, before clean-up">{now.outline.function.merges[count]}</b>
        )}
      </>
    ),
  }));
  return (
    <div class="setting">
      <span>Placement</span>
      <Segments
        label="Placement"
        segments={segments}
        chosen={options.value.placement}
        onChoose={(placement) => changeCourse({ placement })}
      />
    </div>
  );
}

interface PickerProps {
  label: string;
  /** What to call the choice of no name. */
  all?: string;
  names: string[];
  chosen: string | undefined;
  onChoose: (name: string | undefined) => void;
}

function Picker({ label, all, names, chosen, onChoose }: PickerProps) {
  return (
    <label class="setting">
      {label}
      <select
        value={chosen ?? ""}
        onChange={({ currentTarget }) => onChoose(currentTarget.value || undefined)}
      >
        {all && <option value="">{all}</option>}
        {names.map((name) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}
