// Compiles a text in a worker again whenever the text or its options change.

import type { ReadonlySignal } from "@preact/signals";
import type { Compilation, Options } from "phiground";
import { type CompilerClient, DEADLINE_SECONDS } from "./client";
import { follow, type Live } from "./follow";

/** The time that each megabyte of text adds to the deadline of a compilation. */
const SECONDS_PER_MEGABYTE = 3;

export interface Job {
  /** The number of the document that the text belongs to, as counted by `opened` in document/state.ts. */
  document: number;
  /** The number of the program that the text is a version of, as counted by `program` in document/state.ts. */
  program: number;
  text: string;
  options: Options;
}

/** A finished job, with the compiler's answer and the time that it took. */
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

/**
 * Whether `result` is the answer to `job`. Each job has its own options object, so that object's identity identifies
 * the job.
 */
export function answers(result: Result | null, job: Job | null): boolean {
  return result !== null && result.options === job?.options;
}
