import type { MergeCounts, Notation, Outline, Placement, Refusal } from "phiground";
import { lastGood } from "../compiler/results";
import { changeOptions } from "../document/session";
import { options, view } from "../document/state";
import { markedFunction } from "../exercise/marks";
import { FunctionMenu } from "../functions/FunctionMenu";
import { goToFunction, nameInOptions } from "../functions/state";
import { Segments } from "../ui/Segments";
import { plural } from "../wording";
import { changeLesson, fallbackOutline } from "./outline";
import { type Shown, shown } from "./shown";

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

/** The lesson's options, in the bar above the graphs. */
export function Settings() {
  const now = shown.value;
  if (!now)
    return (
      fallbackOutline.value && (
        <FunctionPicker outline={fallbackOutline.value} chosen={options.value.function} />
      )
    );
  const { function: facts, slot, isStructured, notations, refused } = now.outline;
  const { lowered } = options.value;
  return (
    <>
      <FunctionPicker outline={now.outline} chosen={facts.name} />
      <SkippedFunctions refused={refused} />
      {view.value !== "graphs" && (
        <Picker
          label="Slot"
          all="all"
          names={facts.slots.map(({ name }) => name)}
          chosen={slot}
          onChoose={(slot) => changeLesson({ slot })}
        />
      )}
      <PlacementSwitch now={now} />
      {view.value === "graphs" && <small class="setting">Merges are counted before clean-up</small>}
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
          <input type="checkbox" checked={lowered} onChange={() => changeLesson({ lowered: !lowered })} />
          Lower to blocks
        </label>
      )}
    </>
  );
}

function FunctionPicker({ outline, chosen }: { outline: Outline; chosen: string | undefined }) {
  const functions = lastGood.value?.compilation.functions ?? [];
  if (functions.length < 2) return null;
  return (
    <FunctionMenu
      current={functions.find((candidate) => nameInOptions(candidate) === chosen)}
      onChoose={(target) => goToFunction(target, markedFunction(outline))}
    />
  );
}

/** Tells why the lesson is not on the function that comes first. */
function SkippedFunctions({ refused: [first, ...others] }: { refused: Refusal[] }) {
  if (!first) return null;
  return (
    <span class="badge warning" title={first.error.message}>
      {plural(others.length + 1, "oversized function")} skipped
    </span>
  );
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
        onChoose={(placement) => changeLesson({ placement })}
      />
    </div>
  );
}

interface PickerProps {
  label: string;
  /** What to call the choice of no name. */
  all: string;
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
        <option value="">{all}</option>
        {names.map((name) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}
