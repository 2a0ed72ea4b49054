// Moving through the steps of a lesson, by hand or by playing it.

import { effect, signal } from "@preact/signals";
import { changeOptions } from "../document/session";
import { opened, options, view } from "../document/state";
import { phasesOf } from "./phases";
import { shown } from "./shown";

/** Playing gives each step the time to be read. */
const PAUSE_MS = 700;
const MS_PER_CHARACTER = 22;

export const isPlaying = signal(false);

export function lastStep(): number {
  return (shown.value?.outline.steps ?? 1) - 1;
}

/** The step that the user has chosen, which may be ahead of the one that is shown. */
export function currentStep(): number {
  return Math.min(options.value.step ?? 0, lastStep());
}

export function goToStep(step: number): void {
  isPlaying.value = false;
  if (shown.value) changeOptions({ step: Math.max(0, Math.min(step, lastStep())) });
}

export function stepBy(count: number): void {
  goToStep(currentStep() + count);
}

/** Goes to the nearest start of a phase in that direction, or else to the lesson's end. */
export function jumpPhase(direction: 1 | -1): void {
  const starts = shown.value ? phasesOf(shown.value.outline).map(({ step }) => step) : [];
  const step = currentStep();
  goToStep(
    direction > 0
      ? (starts.find((start) => start > step) ?? lastStep())
      : (starts.findLast((start) => start < step) ?? 0),
  );
}

export function togglePlaying(): void {
  const wasPlaying = isPlaying.value;
  if (!wasPlaying && currentStep() === lastStep()) goToStep(0);
  isPlaying.value = !wasPlaying;
}

effect(() => {
  const frame = shown.value?.frame;
  if (!isPlaying.value || !frame) return;
  const timer = setTimeout(
    () => {
      if (frame.step < lastStep()) changeOptions({ step: frame.step + 1 });
      else isPlaying.value = false;
    },
    PAUSE_MS + MS_PER_CHARACTER * frame.text.length,
  );
  return () => clearTimeout(timer);
});

for (const context of [opened, view]) context.subscribe(() => (isPlaying.value = false));
