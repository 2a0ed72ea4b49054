// The phases that a lesson lists in its outline, and bookmarks within them.

import type { Outline, PhaseStart } from "phiground";

export interface PhaseSpan extends PhaseStart {
  length: number;
}

/** A point of a lesson, in terms that hold for another placement or slot too. */
export interface Bookmark {
  phase: string;
  /** The number of the phase's steps that come before the point. */
  offset: number;
  /** The number of steps that the phase had. */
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

/**
 * The step that a bookmark means in another outline. The last step of a phase stays the last. Any other step is
 * kept if the phase has the same length, and otherwise the phase starts again.
 */
export function stepAt(outline: Outline, { phase, offset, length }: Bookmark): number {
  const found = phasesOf(outline).find((each) => each.phase === phase);
  if (!found) return 0;
  if (offset > 0 && offset === length - 1) return found.step + found.length - 1;
  return found.step + (found.length === length ? offset : 0);
}
