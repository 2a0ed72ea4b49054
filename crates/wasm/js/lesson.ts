import * as bindings from "../pkg/phiground.js";
import { guarded, instanceNumber } from "./instance.js";

/** SSA construction for one function, step by step. Call `free` when you are done with it. */
export class Lesson implements bindings.Lesson {
  /** A handle on the lesson's data in the instance's memory, until `free`. */
  #handle: bindings.Lesson | undefined;
  #instance: number;

  /** Bad IR gives a lesson that has `diagnostics`, and whose other methods give `null`. */
  constructor(text: string, options?: bindings.ExplainOptions | null) {
    this.#handle = guarded(() => new bindings.Lesson(text, options));
    this.#instance = instanceNumber();
  }

  /** Whether the methods work. They stop after `free`, and after any call has thrown a `CrashError`. */
  get isAlive(): boolean {
    return this.#handle !== undefined && this.#instance === instanceNumber();
  }

  diagnostics() {
    return this.#call((lesson) => lesson.diagnostics());
  }

  outline() {
    return this.#call((lesson) => lesson.outline());
  }

  frame(step: number, notation: bindings.Notation) {
    return this.#call((lesson) => lesson.frame(step, notation));
  }

  overview(stage: bindings.CodeStage, notation: bindings.Notation) {
    return this.#call((lesson) => lesson.overview(stage, notation));
  }

  inspect(block: number) {
    return this.#call((lesson) => lesson.inspect(block));
  }

  extents(notation: bindings.Notation) {
    return this.#call((lesson) => lesson.extents(notation));
  }

  whyFrontier(block: number, member: number) {
    return this.#call((lesson) => lesson.whyFrontier(block, member));
  }

  whyMerge(block: number, slot: number) {
    return this.#call((lesson) => lesson.whyMerge(block, slot));
  }

  /** Releases the lesson's memory. On a lesson that is no longer alive, this does nothing. */
  free(): void {
    // The bindings' finalizer likewise skips a handle that belongs to an earlier instance.
    if (this.isAlive) this.#call((lesson) => lesson.free());
    this.#handle = undefined;
  }

  [Symbol.dispose](): void {
    this.free();
  }

  #call<Result>(method: (lesson: bindings.Lesson) => Result): Result {
    const handle = this.#handle;
    if (!handle) throw new Error("This lesson has been freed");
    if (!this.isAlive) throw new Error("This lesson was lost when Phiground crashed: make a new Lesson");
    return guarded(() => method(handle));
  }
}
