import { type Remote, wrap } from "comlink";
import type { WorkerApi } from "./worker";

const DEADLINE_SECONDS = 30;

interface Terms {
  /** Gives the call up, which ends the worker. */
  signal?: AbortSignal;
  /** What a large job may take beyond the deadline. */
  extraSeconds?: number;
}

/** A worker that starts on first use and is replaced after any failure. */
export class WorkerClient<Api> {
  #running: { worker: Worker; api: Remote<Api> } | undefined;

  /** `deadline` is the seconds that a call may take, or null for as long as it likes. */
  constructor(
    private readonly create: () => Worker,
    private readonly deadline: number | null = DEADLINE_SECONDS,
  ) {}

  /** Ends the worker. A call in flight is never answered. */
  stop(): void {
    this.#running?.worker.terminate();
    this.#running = undefined;
  }

  async call<T>(
    request: (api: Remote<Api>) => Promise<T>,
    { signal, extraSeconds = 0 }: Terms = {},
  ): Promise<T> {
    this.#running ??= this.#start();
    const { worker, api } = this.#running;
    const finished = new AbortController();
    try {
      const seconds = this.deadline && this.deadline + extraSeconds;
      return await Promise.race([request(api), breakdown(worker, seconds, signal, finished.signal)]);
    } catch (error) {
      // A trap leaves the wasm instance in an unknown state.
      worker.terminate();
      if (this.#running?.worker === worker) this.#running = undefined;
      throw error;
    } finally {
      finished.abort();
    }
  }

  #start() {
    const worker = this.create();
    return { worker, api: wrap<Api>(worker) };
  }
}

export class CompilerClient extends WorkerClient<WorkerApi> {
  constructor(deadline?: number | null) {
    super(() => new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }), deadline);
  }
}

/** Rejects if the worker fails to load, hangs or is given up, until `signal` calls the watch off. */
function breakdown(
  worker: Worker,
  seconds: number | null,
  givenUp: AbortSignal | undefined,
  signal: AbortSignal,
): Promise<never> {
  return new Promise((_, reject) => {
    const fail = (message: string) => () => reject(new Error(message));
    worker.addEventListener("error", fail("it could not be loaded"), { signal });
    givenUp?.addEventListener("abort", fail("it was given up"), { signal });
    if (seconds === null) return;
    const timer = setTimeout(fail(`no answer in ${seconds} s`), seconds * 1000);
    signal.addEventListener("abort", () => clearTimeout(timer));
  });
}
