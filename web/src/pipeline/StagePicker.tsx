import { ChevronLeft, ChevronRight } from "lucide-preact";
import { changeOptions } from "../document/session";
import { options } from "../document/state";
import { IconButton } from "../ui/IconButton";
import { Switch } from "../ui/Switch";

/** Chooses the pass whose result the IR pane shows, and whether the pane shows only what that pass changed. */
export function StagePicker() {
  const { passes, changesOnly } = options.value;
  const stage = Math.min(options.value.stage ?? passes.length, passes.length);
  const choose = (count: number) => changeOptions({ stage: count < passes.length ? count : undefined });
  return (
    <>
      <span class="stage-picker">
        <IconButton
          icon={ChevronLeft}
          label="Previous stage"
          disabled={stage === 0}
          onClick={() => choose(stage - 1)}
        />
        <select
          aria-label="Stage"
          value={stage}
          onChange={({ currentTarget }) => choose(Number(currentTarget.value))}
        >
          <option value={0}>As read</option>
          {passes.map((name, index) => (
            <option key={index} value={index + 1}>
              After {index + 1}. {name}
            </option>
          ))}
        </select>
        <IconButton
          icon={ChevronRight}
          label="Next stage"
          disabled={stage === passes.length}
          onClick={() => choose(stage + 1)}
        />
      </span>
      {stage > 0 && (
        <Switch
          label="Changes only"
          title={`Show just what ${passes[stage - 1]} changed`}
          isOn={changesOnly}
          onChange={(isOn) => changeOptions({ changesOnly: isOn })}
        />
      )}
    </>
  );
}
