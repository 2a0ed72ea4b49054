import { batch, signal } from "@preact/signals";
import type { Remote } from "comlink";
import type { Progress } from "phiground";
import type { CompilerClient } from "../compiler/client";
import type { WorkerApi } from "../compiler/worker";
import { messageOf } from "../wording";

type Request<T> = (api: Remote<WorkerApi>, report: (progress: Progress) => void) => Promise<T>;

/** Work that may never end. Starting it again, or stopping it, ends its worker. */
export class Task<T> {
  readonly status = signal<"idle" | "busy" | "done" | "stopped" | "failed">("idle");
  readonly answer = signal<T | null>(null);
  /** How far the work has come while it is busy, if it has said. */
  readonly progress = signal<Progress | null>(null);
  /** Why it failed. Bad IR is an answer: this is a fault of the compiler. */
  failure = "";
  #client: CompilerClient;
  #current: object | undefined;

  constructor(client: CompilerClient) {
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
