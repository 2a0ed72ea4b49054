import { type Remote, wrap } from "comlink";
import type { WorkerApi } from "./worker";

export const DEADLINE_SECONDS = 30;

interface Terms {
  /** Gives the call up, which ends the worker. */
  signal?: AbortSignal;
  /** The seconds that this call may take, or null for as long as it likes. The default is the client's. */
  deadline?: number | null;
}

/**
 * A worker that starts on first use, and is replaced if it fails to load, hangs or is given up.
 * A call that throws leaves the worker running, since the package recovers from a crash by itself.
 */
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
    { signal, deadline = this.deadline }: Terms = {},
  ): Promise<T> {
    this.#running ??= this.#start();
    const { worker, api } = this.#running;
    const finished = new AbortController();
    const brokenDown = breakdown(worker, deadline, signal, finished.signal).catch((error) => {
      if (this.#running?.worker === worker) this.stop();
      throw error;
    });
    try {
      return await Promise.race([request(api), brokenDown]);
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
