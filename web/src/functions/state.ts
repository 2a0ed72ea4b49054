// The function that the page is on. All four panes and the Graphs, Lesson and Exercise views share it.

import { batch, computed, signal } from "@preact/signals";
import type { Compilation, FunctionOutline } from "phiground";
import { lastGood } from "../compiler/results";
import { changeOptions } from "../document/session";
import { marksAfterSwitch } from "../document/snapshot";
import { option, options, view } from "../document/state";
import { counterparts, pinned } from "../focus";

const chosenName = option("function");

/** The position of the function that was last chosen. Two sections of a text may define the same name. */
const chosenPosition = signal(-1);

/** The number of times that the user has asked to go to a function. The panes scroll whenever it grows. */
export const visits = signal(0);

export const hasSeveralFunctions = computed(() => (lastGood.value?.compilation.functions.length ?? 0) > 1);

export const currentFunction = computed(() =>
  lastGood.value ? currentIn(lastGood.value.compilation) : undefined,
);

/** The chosen function as `compilation` describes it. With no choice, that is the first of the user's own. */
export function currentIn({ functions }: Compilation): FunctionOutline | undefined {
  const isChosen = (candidate?: FunctionOutline) =>
    candidate && nameInOptions(candidate) === chosenName.value;
  const atPosition = functions[chosenPosition.value];
  if (isChosen(atPosition)) return atPosition;
  return functions.find(isChosen) ?? functions.find(({ isLibrary }) => !isLibrary) ?? functions[0];
}

/** A function's symbol without its sigil and quotes, as links and the compiler's options have it. */
export function nameInOptions({ symbol }: FunctionOutline): string {
  return symbol.replace(/^@"?|"$/g, "");
}

export function ownFirst(functions: FunctionOutline[]): FunctionOutline[] {
  return functions.toSorted((one, other) => Number(one.isLibrary) - Number(other.isLibrary));
}

/** The function whose text in the input holds `offset`. */
export function functionAt({ functions }: Compilation, offset: number): FunctionOutline | undefined {
  return functions.findLast(({ input }) => input.from <= offset && offset < input.to);
}

/** Takes every pane to `target`. `markedName` is the function that the exercise's marks belong to. */
export function goToFunction(target: FunctionOutline, markedName?: string): void {
  batch(() => {
    makeCurrent(target, markedName);
    visits.value += 1;
  });
}

function makeCurrent(target: FunctionOutline, markedName = options.value.function): void {
  const name = nameInOptions(target);
  const marks = markedName === undefined ? {} : marksAfterSwitch(markedName, name, options.value);
  batch(() => {
    chosenPosition.value = lastGood.value?.compilation.functions.indexOf(target) ?? -1;
    changeOptions({ function: name, verdict: undefined, slot: undefined, step: undefined, ...marks });
  });
}

/**
 * Records the function that a text with library code has opened on. Left to itself, a lesson would take the first
 * function with a slot, which is seldom the user's.
 */
export function settleFunction(): void {
  const hasLibraryCode = lastGood.value?.compilation.functions.some(({ isLibrary }) => isLibrary);
  if (hasLibraryCode && currentFunction.value && chosenName.value === undefined)
    makeCurrent(currentFunction.value);
}

// In the Playground, the function that holds the cursor or a clicked verdict becomes the current one.
pinned.subscribe((chosen) => {
  const good = lastGood.peek();
  if (!chosen || !good || view.peek() !== "playground") return;
  const [op] = counterparts(chosen, "ops", good, "input");
  const holder = op && functionAt(good.compilation, op.from);
  if (holder && holder !== currentFunction.peek()) makeCurrent(holder);
});
