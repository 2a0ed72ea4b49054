// The questions on the worksheet, and the check of the student's marks.

import { computed, signal } from "@preact/signals";
import { changeOptions } from "../document/session";
import { opened, option, options } from "../document/state";
import { why } from "../lesson/outline";
import { type Shown, shown } from "../lesson/shown";
import type { Claim } from "../lesson/worker";
import { complain } from "../notice";
import { messageOf } from "../wording";
import { markedFunction } from "./marks";

/** One line of the sheet: the frontier of a block, or the merges of a slot. */
export interface Question {
  name: string;
  /** The position of that block or slot in the outline. */
  subject: number;
  marked: number[];
  expected: number[];
}

/** A mistake on the sheet. */
export interface Miss {
  subject: number;
  block: number;
  /** True if the block should be marked and is not, and false if it is marked and should not be. */
  isMissing: boolean;
  reason: string;
}

export const part = option("part");

/** The line that a click on a block answers. */
export const activeLine = signal(0);

const marks = option("marks");

export const questions = computed(() => (shown.value ? questionsOf(shown.value) : []));

export const activeQuestion = computed(() => questions.value[activeLine.value] ?? questions.value[0]);

/** Everything that a check depends on. The first mark fetches an equal outline, which must not undo a check. */
const sheetKey = computed(() => {
  const placement = shown.value?.request.options.placement;
  return JSON.stringify([part.value, placement, questions.value, shown.value?.outline.function]);
});

const checked = signal<{ key: string; misses: Miss[] } | null>(null);

/** The mistakes, or null until the sheet as it now stands has been checked. */
export const misses = computed(() =>
  checked.value && checked.value.key === sheetKey.value ? checked.value.misses : null,
);

for (const context of [opened, part]) context.subscribe(() => (activeLine.value = 0));

export function toggleMark(block: number): void {
  const outline = shown.value?.outline;
  const subject = activeQuestion.value?.name;
  const name = outline?.function.blocks[block]?.name;
  if (!outline || subject === undefined || name === undefined) return;
  const { marks } = options.value;
  const others = marks.filter((mark) => mark[0] !== part.value || mark[1] !== subject || mark[2] !== name);
  changeOptions({
    // Naming the function keeps the marks with it when an edit puts another function first.
    function: markedFunction(outline),
    marks: others.length < marks.length ? others : [...marks, [part.value, subject, name]],
  });
}

export async function check(): Promise<void> {
  const now = shown.value;
  if (!now) return;
  const key = sheetKey.value;
  const claims = questions.value.flatMap(({ subject, marked, expected }) =>
    [
      ...expected.filter((block) => !marked.includes(block)),
      ...marked.filter((block) => !expected.includes(block)),
    ].map((block) => ({ part: part.value, subject, block })),
  );
  try {
    const answers = await why(now, claims);
    const found = answers.map(({ holds, text }, at) => ({
      ...(claims[at] as Claim),
      isMissing: holds,
      reason: text,
    }));
    checked.value = { key, misses: found };
  } catch (error) {
    complain(`The answers could not be checked: ${messageOf(error)}.`);
  }
}

function questionsOf({ outline, positions }: Shown): Question[] {
  const { blocks, slots } = outline.function;
  const nodes = (names: string[]) =>
    [...new Set(names.flatMap((name) => positions.get(name) ?? []))].sort((a, b) => a - b);
  const question = (name: string, subject: number, expected: string[]) => ({
    name,
    subject,
    marked: nodes(
      marks.value.filter((mark) => mark[0] === part.value && mark[1] === name).map((mark) => mark[2]),
    ),
    expected: nodes(expected),
  });
  if (part.value === "frontier")
    return blocks.map(({ name, frontier }, node) => question(name, node, frontier));

  const merges = new Map(slots.map(({ name }) => [name, [] as string[]]));
  for (const { name, phis } of blocks) for (const slot of phis) merges.get(slot)?.push(name);
  const all = slots.map(({ name }, subject) => question(name, subject, merges.get(name) ?? []));
  return all.filter(({ name }) => outline.slot === undefined || name === outline.slot);
}
