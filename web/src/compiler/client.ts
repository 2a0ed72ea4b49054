// Calls into web workers, with a deadline for each call and a fresh worker after a hang.

import { type Remote, wrap } from "comlink";
import { download, downloadCompiler } from "../network/download";
import type { WorkerApi } from "./worker";

export const DEADLINE_SECONDS = 30;

interface CallOptions {
  /** Aborting this signal cancels the call, which terminates the worker. */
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
    { signal, deadline = this.deadline }: CallOptions = {},
  ): Promise<T> {
    const { worker, api } = this.start();
    const finished = new AbortController();
    const workerFailure = watchForFailure(worker, deadline, signal, finished.signal).catch((error) => {
      this.#discard(worker);
      throw error;
    });
    try {
      return await Promise.race([request(api), workerFailure]);
    } finally {
      finished.abort();
    }
  }

  /** Starts the worker, unless it is running. */
  protected start() {
    if (!this.#running) {
      const worker = this.create();
      // The script may fail to arrive while no call is watching.
      worker.addEventListener("error", () => this.#discard(worker));
      this.#running = { worker, api: wrap<Api>(worker) };
    }
    return this.#running;
  }

  #discard(worker: Worker): void {
    if (this.#running?.worker === worker) this.stop();
  }
}

interface WasmApi {
  load(module: WebAssembly.Module): Promise<void>;
}

/** A worker that runs the compiler. The page downloads the module for it, and no deadline counts that time. */
export class WasmClient<Api extends WasmApi> extends WorkerClient<Api> {
  /** The workers that have been given the module. */
  #loaded = new WeakSet<object>();

  override async call<T>(
    request: (api: Remote<Api>) => Promise<T>,
    callOptions: CallOptions = {},
  ): Promise<T> {
    // Starting the worker now lets its script download in parallel with the module.
    this.start();
    const now = download.peek();
    const module = now.state === "done" ? now.module : await downloadCompiler();
    callOptions.signal?.throwIfAborted();
    return super.call(async (api) => {
      if (!this.#loaded.has(api)) await (api as Remote<WasmApi>).load(module);
      this.#loaded.add(api);
      return request(api);
    }, callOptions);
  }
}

export class CompilerClient extends WasmClient<WorkerApi> {
  constructor() {
    super(() => new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }));
  }
}

/** Rejects if the worker fails to load, misses its deadline or is cancelled. Aborting `signal` ends the watch. */
function watchForFailure(
  worker: Worker,
  seconds: number | null,
  cancellation: AbortSignal | undefined,
  signal: AbortSignal,
): Promise<never> {
  return new Promise((_, reject) => {
    const fail = (message: string) => () => reject(new Error(message));
    worker.addEventListener("error", fail("a script could not be loaded"), { signal });
    cancellation?.addEventListener("abort", fail("it was given up"), { signal });
    if (seconds === null) return;
    const timer = setTimeout(fail(`no answer in ${seconds} s`), seconds * 1000);
    signal.addEventListener("abort", () => clearTimeout(timer));
  });
}
