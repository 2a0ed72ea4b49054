import { batch, effect, type ReadonlySignal, signal } from "@preact/signals";
import type { Compilation, Options } from "phiground";
import { messageOf } from "../wording";
import type { CompilerClient } from "./client";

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

export interface LiveCompilation {
  /** The answer to the last job that finished. */
  result: ReadonlySignal<Result | null>;
  /** Why the last job got no answer. Bad IR is an answer: this is a fault of the compiler. */
  failure: ReadonlySignal<string | null>;
}

/**
 * Follows a changing job. Only one is ever in flight, so answers arrive in order, and the jobs
 * that were overtaken while waiting are skipped.
 */
export function liveCompilation(client: CompilerClient, job: ReadonlySignal<Job | null>): LiveCompilation {
  const result = signal<Result | null>(null);
  const failure = signal<string | null>(null);
  let answered: Job | null = null;
  let busy = false;

  function publish(newResult: Result | null, newFailure: string | null) {
    batch(() => {
      result.value = newResult;
      failure.value = newFailure;
    });
  }

  async function catchUp() {
    busy = true;
    while (answered !== job.peek()) {
      const next = job.peek();
      await answer(next).then(
        (newResult) => publish(newResult, null),
        (error) => publish(null, messageOf(error)),
      );
      answered = next;
    }
    busy = false;
  }

  async function answer(next: Job | null): Promise<Result | null> {
    return next && { ...next, ...(await client.call((api) => api.compile(next.text, next.options))) };
  }

  effect(() => {
    if (job.value !== answered && !busy) void catchUp();
  });
  return { result, failure };
}
