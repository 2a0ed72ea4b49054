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

export interface Live<Answer> {
  /** The answer to the last job that finished. */
  result: ReadonlySignal<Answer | null>;
  /** Why the last job got no answer. Bad IR is an answer: this is a fault of the compiler. */
  failure: ReadonlySignal<string | null>;
}

export function liveCompilation(client: CompilerClient, job: ReadonlySignal<Job | null>): Live<Result> {
  return follow(job, async (next) => ({
    ...next,
    ...(await client.call((api) => api.compile(next.text, next.options))),
  }));
}

/**
 * Follows a changing job. Only one is ever in flight, so answers arrive in order, and the jobs
 * that were overtaken while waiting are skipped.
 */
export function follow<Question, Answer>(
  job: ReadonlySignal<Question | null>,
  answer: (question: Question) => Promise<Answer>,
): Live<Answer> {
  const result = signal<Answer | null>(null);
  const failure = signal<string | null>(null);
  let answered: Question | null = null;
  let busy = false;

  function publish(newResult: Answer | null, newFailure: string | null) {
    batch(() => {
      result.value = newResult;
      failure.value = newFailure;
    });
  }

  async function catchUp() {
    busy = true;
    while (answered !== job.peek()) {
      const next = job.peek();
      await Promise.resolve(next === null ? null : answer(next)).then(
        (newResult) => publish(newResult, null),
        (error) => publish(null, messageOf(error)),
      );
      answered = next;
    }
    busy = false;
  }

  effect(() => {
    if (job.value !== answered && !busy) void catchUp();
  });
  return { result, failure };
}
