import { batch, effect, type ReadonlySignal, signal, untracked } from "@preact/signals";
import { onRetry } from "../network/retry";
import { messageOf } from "../wording";

const SLOW_MS = 1000;

export interface Live<Answer> {
  /** The answer to the last job that finished. */
  result: ReadonlySignal<Answer | null>;
  /** Why the last job got no answer. Bad IR is an answer: this is a fault of the compiler or the network. */
  failure: ReadonlySignal<Error | null>;
  /** Whether the wait for the next answer is long enough to mention. */
  isSlow: ReadonlySignal<boolean>;
}

/**
 * Follows a changing job. Only one is ever in flight, so answers arrive in order, and the jobs that were
 * overtaken while waiting are skipped. When a slow one is overtaken in flight, its signal tells it to give up.
 * A job that has failed is done again at a retry.
 */
export function follow<Question, Answer>(
  job: ReadonlySignal<Question | null>,
  answer: (question: Question, overtaken: AbortSignal) => Promise<Answer>,
): Live<Answer> {
  const result = signal<Answer | null>(null);
  const failure = signal<Error | null>(null);
  const isSlow = signal(false);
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
      stopWatching = job.subscribe((now) => now === question || overtaken.abort());
    }, SLOW_MS);

    answered = undefined;
    failure.value = null;
    await Promise.resolve(question === null ? null : answer(question, overtaken.signal)).then(
      (newResult) => publish(question, newResult, null),
      (error) => overtaken.signal.aborted || publish(question, null, asError(error)),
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
