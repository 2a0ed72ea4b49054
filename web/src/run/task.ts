import { batch, signal } from "@preact/signals";
import type { Remote } from "comlink";
import type { Progress } from "phiground";
import { messageOf } from "../wording";
import type { RunClient } from "./client";
import type { RunApi } from "./worker";

type Request<T> = (api: Remote<RunApi>, report: (progress: Progress) => void) => Promise<T>;

/**
 * A call to the compiler that may never return, such as a run. Restarting or stopping a busy task terminates its
 * worker.
 */
export class Task<T> {
  readonly status = signal<"idle" | "busy" | "done" | "stopped" | "failed">("idle");
  readonly answer = signal<T | null>(null);
  /** The last progress that the busy task has reported, if any. */
  readonly progress = signal<Progress | null>(null);
  /**
   * The reason why the task failed, which is a fault of the compiler. Invalid IR is no failure, since its
   * diagnostics are an answer.
   */
  failure = "";
  #client: RunClient;
  #current: object | undefined;

  constructor(client: RunClient) {
    this.#client = client;
  }

  async start(request: Request<T>): Promise<void> {
    this.#abandon();
    this.#current = request;
    this.progress.value = null;
    this.status.value = "busy";
    const report = (progress: Progress) => {
      if (this.#current === request) this.progress.value = progress;
    };
    try {
      const answer = await this.#client.call((api) => request(api, report));
      if (this.#current === request) this.#settle("done", answer);
    } catch (error) {
      this.failure = messageOf(error);
      if (this.#current === request) this.#settle("failed", null);
    }
  }

  stop(): void {
    this.#abandon();
    this.#settle("stopped", null);
  }

  clear(): void {
    this.#abandon();
    this.#settle("idle", null);
  }

  #abandon(): void {
    if (this.#current) this.#client.stop();
  }

  #settle(status: typeof this.status.value, answer: T | null): void {
    this.#current = undefined;
    batch(() => {
      this.status.value = status;
      this.answer.value = answer;
    });
  }
}
