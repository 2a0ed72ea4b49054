import type { ReadonlySignal } from "@preact/signals";
import type { Compilation, Options } from "phiground";
import { type CompilerClient, DEADLINE_SECONDS } from "./client";
import { follow, type Live } from "./follow";

const SECONDS_PER_MEGABYTE = 3;

export interface Job {
  /** Which of the opened documents the text is a version of. */
  document: number;
  text: string;
  options: Options;
}

export interface Result extends Job {
  compilation: Compilation;
  milliseconds: number;
}

export function liveCompilation(client: CompilerClient, job: ReadonlySignal<Job | null>): Live<Result> {
  return follow(job, async (next, overtaken) => {
    const answer = await client.call((api) => api.compile(next.text, next.options), {
      signal: overtaken,
      deadline: DEADLINE_SECONDS + Math.floor(next.text.length / 1e6) * SECONDS_PER_MEGABYTE,
    });
    return { ...next, ...answer };
  });
}

/** Whether `result` is the answer to `job`. Each job has an object of options that no other shares. */
export function answers(result: Result | null, job: Job | null): boolean {
  return result !== null && result.options === job?.options;
}
