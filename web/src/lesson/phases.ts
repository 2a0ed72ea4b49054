import type { Outline, Phase, PhaseStart } from "phiground";

export interface PhaseSpan extends PhaseStart {
  length: number;
}

/** A point of a lesson, in terms that hold for another placement or slot too. */
export interface Bookmark {
  phase: Phase;
  offset: number;
  length: number;
}

export function phasesOf({ phases, steps }: Outline): PhaseSpan[] {
  return phases.map((phase, at) => ({ ...phase, length: (phases[at + 1]?.step ?? steps) - phase.step }));
}

export function phaseAt(outline: Outline, step: number): PhaseSpan {
  return phasesOf(outline).findLast((phase) => phase.step <= step) as PhaseSpan;
}

export function bookmarkAt(outline: Outline, step: number): Bookmark {
  const { phase, step: start, length } = phaseAt(outline, step);
  return { phase, offset: Math.min(step - start, length - 1), length };
}

/** The end of a phase stays its end. Its middle stays if its length does, and otherwise it starts again. */
export function stepAt(outline: Outline, { phase, offset, length }: Bookmark): number {
  const found = phasesOf(outline).find((each) => each.phase === phase);
  if (!found) return 0;
  if (offset > 0 && offset === length - 1) return found.step + found.length - 1;
  return found.step + (found.length === length ? offset : 0);
}
