import { ChevronLeft, ChevronRight, Pause, Play } from "lucide-preact";
import { IconButton } from "../ui/IconButton";
import { phaseAt, phasesOf } from "./phases";
import { shown } from "./shown";
import { currentStep, goToStep, isPlaying, lastStep, stepBy, togglePlaying } from "./stepping";

/** The buttons that step and play, a button for each phase, and the slider. */
export function StepControls() {
  const outline = shown.value?.outline;
  const step = currentStep();
  const last = lastStep();
  const current = outline && phaseAt(outline, step);
  return (
    <section class="transport" aria-label="Steps">
      <div class="keys">
        <IconButton
          icon={ChevronLeft}
          label="Previous step"
          disabled={step === 0}
          onClick={() => stepBy(-1)}
        />
        <IconButton
          icon={isPlaying.value ? Pause : Play}
          label={isPlaying.value ? "Pause" : "Play"}
          onClick={togglePlaying}
        />
        <IconButton
          icon={ChevronRight}
          label="Next step"
          disabled={step === last}
          onClick={() => stepBy(1)}
        />
      </div>
      <ol class="phases">
        {outline &&
          phasesOf(outline).map(({ title, step: start, length }, index) => (
            <li key={start} style={{ "--steps": length }}>
              <button
                type="button"
                aria-label={`${index + 1} ${title}`}
                title={title}
                aria-current={start === current?.step ? "step" : undefined}
                onClick={() => goToStep(start)}
              >
                <span class="ordinal">{index + 1}</span> <span class="title">{title}</span>
              </button>
            </li>
          ))}
      </ol>
      <input
        type="range"
        aria-label="Step"
        aria-valuetext={`${step + 1} of ${last + 1}, ${current?.title ?? ""}`}
        min={0}
        max={last}
        value={step}
        onInput={({ currentTarget }) => goToStep(currentTarget.valueAsNumber)}
      />
    </section>
  );
}
