import { type ReadonlySignal, signal } from "@preact/signals";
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

export interface LiveCompilation extends Live<Result> {
  /** Whether the compiler has arrived from the network. */
  hasLoaded: ReadonlySignal<boolean>;
}

export function liveCompilation(client: CompilerClient, job: ReadonlySignal<Job | null>): LiveCompilation {
  const hasLoaded = signal(false);
  const live = follow(job, async (next, overtaken) => {
    if (!hasLoaded.peek()) {
      // Neither a deadline nor an edit may end this call, or a slow download would start over for ever.
      await client.call((api) => api.load(), { deadline: null });
      hasLoaded.value = true;
      overtaken.throwIfAborted();
    }
    const answer = await client.call((api) => api.compile(next.text, next.options), {
      signal: overtaken,
      deadline: DEADLINE_SECONDS + Math.floor(next.text.length / 1e6) * SECONDS_PER_MEGABYTE,
    });
    return { ...next, ...answer };
  });
  return { ...live, hasLoaded };
}
