// What the Run panel shows. Runs have a worker of their own, so they never hold up a compilation.

import { computed, effect, signal } from "@preact/signals";
import type { Comparison, FunctionInfo, RunResult } from "phiground";
import { CompilerClient } from "../compiler/client";
import type { Result } from "../compiler/live";
import { background, lastGood, latest } from "../compiler/results";
import { opened, options } from "../document/state";
import { Task } from "./task";

/** A second or so, which is enough to tell that a class example does not end. */
export const FUEL = 100_000_000;

export const isOpen = signal(false);
export const mode = signal<"passes" | "compare">("passes");

export const functions = signal<FunctionInfo[]>([]);
export const chosenName = signal<string | null>(null);
export const chosen = computed(
  () => functions.value.find(({ name }) => name === chosenName.value) ?? functions.value[0],
);

/** What the user has typed, by function and position. The other arguments are examples. */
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
  comparison: Comparison;
}

export const running = new Task<Run>(new CompilerClient(null));
export const checking = new Task<Check>(new CompilerClient(null));

export function run(fuel = FUEL): void {
  const [source, entry, given] = [latest.peek(), chosen.peek()?.name, args.peek()];
  if (!source || entry === undefined) return;
  const asked = { passes: source.options.passes, entry, args: given, fuel, baseline: true };
  void running.start(async (api) => ({
    source,
    entry,
    args: given,
    result: await api.run(source.text, asked),
  }));
}

export function check(): void {
  const [source, { candidate = "" }] = [latest.peek(), options.peek()];
  if (!source) return;
  void checking.start(async (api) => ({
    source,
    candidate,
    comparison: await api.compare(source.text, candidate),
  }));
}

function isCurrent(source: Result): boolean {
  const now = latest.value;
  return source.text === now?.text && source.options.passes === now.options.passes;
}

export const isStale = computed(() => {
  if (mode.value === "compare") {
    const last = checking.answer.value;
    return (
      last !== null &&
      !(last.source.text === latest.value?.text && last.candidate === (options.value.candidate ?? ""))
    );
  }
  const last = running.answer.value;
  const isSameCall = last?.entry === chosen.value?.name && last?.args.every((it, n) => it === args.value[n]);
  return last !== null && !(isCurrent(last.source) && isSameCall);
});

opened.subscribe(() => {
  typed.value = {};
  chosenName.value = null;
});

// Nothing runs out of sight, and no answer outlives its document.
computed(() => isOpen.value && opened.value).subscribe(() => {
  running.clear();
  checking.clear();
});

let isListing = false;

/** One listing is in flight at a time. The first for a document also starts its first run. */
async function list(): Promise<void> {
  if (isListing) return;
  isListing = true;
  const source = lastGood.peek();
  const found = source ? await background.call((api) => api.functions(source.text)).catch(() => []) : [];
  isListing = false;
  if (source !== lastGood.peek()) return list();
  functions.value = found;
  if (isOpen.peek() && source?.document === opened.peek() && running.status.peek() === "idle") run();
}

effect(() => {
  if (isOpen.value && latest.value) void list();
});
