// Keeps the result of an asynchronous job up to date while the job changes, as it does at each keystroke.

import { batch, effect, type ReadonlySignal, signal, untracked } from "@preact/signals";
import { onRetry } from "../network/retry";
import { messageOf } from "../wording";

/** A job that runs for longer than this is reported as slow, and is cancelled if a newer job replaces it. */
const SLOW_MS = 1000;

export interface Live<Answer> {
  /** The answer to the last job that finished. */
  result: ReadonlySignal<Answer | null>;
  /**
   * The reason why the last job got no answer: a fault of the compiler or the network. Invalid IR is no failure,
   * since its diagnostics are an answer.
   */
  failure: ReadonlySignal<Error | null>;
  /** Whether the wait for the next answer is long enough to mention. */
  isSlow: ReadonlySignal<boolean>;
}

/**
 * Follows a changing job. Only one job is ever in flight, so answers arrive in order. A job is "overtaken" when a
 * newer one replaces it: a waiting job is then skipped, and a slow job in flight is aborted through its signal.
 * A job that has failed runs again when the user retries.
 */
export function follow<Question, Answer>(
  job: ReadonlySignal<Question | null>,
  answer: (question: Question, overtaken: AbortSignal) => Promise<Answer>,
): Live<Answer> {
  const result = signal<Answer | null>(null);
  const failure = signal<Error | null>(null);
  const isSlow = signal(false);
  // The job whose answer is published, or undefined while an answer is still owed.
  let answered: Question | null | undefined = null;
  let isBusy = false;

  function publish(question: Question | null, newResult: Answer | null, newFailure: Error | null) {
    answered = question;
    batch(() => {
      result.value = newResult;
      failure.value = newFailure;
      if (question === job.peek()) isSlow.value = false;
    });
  }

  async function attempt(question: Question | null) {
    const overtaken = new AbortController();
    let stopWatching: (() => void) | undefined;
    const timer = setTimeout(() => {
      isSlow.value = true;
      stopWatching = job.subscribe((newest) => {
        if (newest !== question) overtaken.abort();
      });
    }, SLOW_MS);

    answered = undefined;
    failure.value = null;
    await Promise.resolve(question === null ? null : answer(question, overtaken.signal)).then(
      (newResult) => publish(question, newResult, null),
      (error) => {
        if (!overtaken.signal.aborted) publish(question, null, asError(error));
      },
    );
    clearTimeout(timer);
    stopWatching?.();
  }

  async function catchUp() {
    isBusy = true;
    while (answered !== job.peek()) await attempt(job.peek());
    isBusy = false;
  }

  effect(() => {
    if (job.value !== answered && !isBusy) void untracked(catchUp);
  });
  onRetry(() => {
    if (!failure.peek() || isBusy) return;
    answered = undefined;
    void catchUp();
  });
  return { result, failure, isSlow };
}

function asError(thrown: unknown): Error {
  return thrown instanceof Error ? thrown : new Error(messageOf(thrown));
}
