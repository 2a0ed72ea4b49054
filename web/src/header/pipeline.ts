// The pipeline as the Passes menu edits it. A pass that is switched off keeps its place, and so can return to it.

/** One row of the menu. A stored pipeline may name a pass twice, and each mention is a step of its own. */
export interface Step {
  name: string;
  /** Identifies the step. The menu lists steps by this number, which no edit changes. */
  row: number;
  isOn: boolean;
}

/** The steps that run `passes`, with each other pass of `table` switched off at its usual place. */
export function stepsFor(passes: string[], table: string[]): Step[] {
  const names = [...passes, ...table.filter((name) => !passes.includes(name))];
  // A link may name a pass that this release does not have. Its row comes last.
  const rank = (name: string) => (table.includes(name) ? table.indexOf(name) : table.length);
  const listed = [...names.entries()].sort(([, one], [, other]) => rank(one) - rank(other));
  const steps = names.map((name, position) => ({
    name,
    row: listed.findIndex(([listedPosition]) => listedPosition === position),
    isOn: position < passes.length,
  }));
  return withIdleStepsInPlace(steps);
}

export function passesOf(steps: Step[]): string[] {
  return steps.filter(({ isOn }) => isOn).map(({ name }) => name);
}

export function toggled(steps: Step[], step: Step): Step[] {
  return steps.with(steps.indexOf(step), { ...step, isOn: !step.isOn });
}

/** Returns the steps with `step` moved one place earlier or later among the steps that are on. */
export function moved(steps: Step[], step: Step, by: 1 | -1): Step[] {
  const running = steps.filter(({ isOn }) => isOn);
  const position = running.indexOf(step);
  const reordered = running.toSpliced(position, 1).toSpliced(position + by, 0, step);
  return withIdleStepsInPlace([...reordered, ...steps.filter(({ isOn }) => !isOn)]);
}

/**
 * Puts each step that is off after all the steps that the menu lists above it. For example, mem2reg then follows
 * sroa when it is switched on.
 */
function withIdleStepsInPlace(steps: Step[]): Step[] {
  const placed = steps.filter(({ isOn }) => isOn);
  for (const idle of inRowOrder(steps.filter(({ isOn }) => !isOn))) {
    placed.splice(placed.findLastIndex(({ row }) => row < idle.row) + 1, 0, idle);
  }
  return placed;
}

export function inRowOrder(steps: Step[]): Step[] {
  return steps.toSorted((one, other) => one.row - other.row);
}
