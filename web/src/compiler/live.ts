import type { ReadonlySignal } from "@preact/signals";
import type { Compilation, Options } from "phiground";
import type { CompilerClient } from "./client";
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
  let hasLoaded = false;
  return follow(job, async (next, overtaken) => {
    const answer = await client.call((api) => api.compile(next.text, next.options), {
      // To give up the first job would be to start the download again.
      signal: hasLoaded ? overtaken : undefined,
      extraSeconds: Math.floor(next.text.length / 1e6) * SECONDS_PER_MEGABYTE,
    });
    hasLoaded = true;
    return { ...next, ...answer };
  });
}
