// The state of the Run panel. Runs have their own worker, so they never hold up a compilation.

import { computed, signal } from "@preact/signals";
import { proxy } from "comlink";
import type { Grading, RunResult } from "phiground";
import { isBehindC } from "../c/state";
import { follow } from "../compiler/follow";
import type { Result } from "../compiler/live";
import { lastGood, latest } from "../compiler/results";
import { opened, options, text } from "../document/state";
import { RunClient } from "./client";
import { isOpen, mode } from "./RunButton";
import { Task } from "./task";

/**
 * The number of ops that a run may execute. They take about a second, which is enough to tell that a class example
 * does not end.
 */
export const FUEL = 100_000_000;

const lister = new RunClient();
/** The functions of the last valid text, listed while the panel is open. */
export const listing = follow(
  computed(() => (isOpen.value ? lastGood.value : null)),
  async (source) => ({ source, functions: await lister.call((api) => api.functions(source.text)) }),
);

export const functions = computed(() => listing.result.value?.functions ?? []);
export const chosenName = signal<string | null>(null);
export const chosen = computed(
  () => functions.value.find(({ name }) => name === chosenName.value) ?? functions.value[0],
);

/** The arguments that the user has typed, keyed by position and function. The other arguments take example values. */
const typed = signal<Record<string, string>>({});

export const args = computed(() => {
  const { name, parameters = [] } = chosen.value ?? {};
  return parameters.map(({ example }, position) => typed.value[`${position} ${name}`] ?? example);
});

export function setArgument(position: number, value: string): void {
  typed.value = { ...typed.value, [`${position} ${chosen.value?.name}`]: value };
}

export interface Run {
  source: Result;
  entry: string;
  args: string[];
  result: RunResult;
}

export interface Check {
  source: Result;
  candidate: string;
  requirePruned: boolean;
  grading: Grading;
}

export const running = new Task<Run>(new RunClient(null));
export const checking = new Task<Check>(new RunClient(null));

export function run(fuel = FUEL): void {
  const source = latest.peek();
  const entry = chosen.peek()?.name;
  const given = args.peek();
  if (!source || entry === undefined) return;
  const { passes, strict } = source.options;
  const request = { passes, strict, entry, args: given, fuel, baseline: true };
  void running.start(async (api) => ({
    source,
    entry,
    args: given,
    result: await api.run(source.text, request),
  }));
}

export function check(): void {
  const source = latest.peek();
  if (!source) return;
  const { candidate = "", requirePruned } = options.peek();
  const request = { strict: source.options.strict, placement: requirePruned ? "pruned" : undefined } as const;
  void checking.start(async (api, report) => ({
    source,
    candidate,
    requirePruned,
    grading: await api.grade(source.text, candidate, request, proxy(report)),
  }));
}

function isSameReading(source: Result): boolean {
  return !isBehindC.value && source.text === text.value && source.options.strict === options.value.strict;
}

function isCurrent(source: Result): boolean {
  return isSameReading(source) && source.options.passes === options.value.passes;
}

export const isStale = computed(() => {
  if (mode.value === "compare") {
    const last = checking.answer.value;
    const { candidate = "", requirePruned } = options.value;
    const isSameAnswer = last?.candidate === candidate && last.requirePruned === requirePruned;
    return last !== null && !(isSameReading(last.source) && isSameAnswer);
  }
  const last = running.answer.value;
  const isSameCall =
    last?.entry === chosen.value?.name &&
    last?.args.every((argument, position) => argument === args.value[position]);
  return last !== null && !(isCurrent(last.source) && isSameCall);
});

opened.subscribe(() => {
  typed.value = {};
  chosenName.value = null;
});

// Closing the panel or opening another document stops both tasks and clears their answers.
computed(() => isOpen.value && opened.value).subscribe(() => {
  running.clear();
  checking.clear();
});

// The first listing of a document also starts its first run.
listing.result.subscribe((listed) => {
  if (
    listed?.source === lastGood.value &&
    listed?.source.document === opened.value &&
    running.status.value === "idle"
  )
    run();
});

// A panel that opens at an answer, as it does for a link that carries one, also checks that answer.
computed(() => isOpen.value && latest.value?.document === opened.value && opened.value).subscribe(
  (document) => {
    if (document && mode.peek() === "compare" && options.peek().candidate?.trim()) queueMicrotask(check);
  },
);
