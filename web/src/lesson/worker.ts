// The worker that holds the open lesson, so that no step blocks the page.

import { expose } from "comlink";
import { type CodeStage, type ExplainOptions, init, Lesson, type Notation } from "phiground";

export interface LessonRequest {
  text: string;
  options: ExplainOptions;
}

/**
 * The claim that `block` is in the frontier of the block `subject`, or that it has a merge for the slot `subject`.
 * Both are positions in the outline.
 */
export type Claim = { part: "frontier" | "merge"; subject: number; block: number };

let open: { key: string; lesson: Lesson } | undefined;

/** Each call names its lesson, so that the lesson can be made again after a crash or in a new worker. */
function lessonFor(request: LessonRequest): Lesson {
  const key = JSON.stringify(request);
  if (open?.key !== key || !open.lesson.isAlive) {
    open?.lesson.free();
    open = { key, lesson: new Lesson(request.text, request.options) };
  }
  return open.lesson;
}

const api = {
  /** The page calls this first. */
  load: init,

  outline(request: LessonRequest) {
    const lesson = lessonFor(request);
    return { outline: lesson.outline(), diagnostics: lesson.diagnostics() };
  },

  extents(request: LessonRequest, notation: Notation) {
    return lessonFor(request).extents(notation);
  },

  frame(request: LessonRequest, step: number, notation: Notation) {
    return lessonFor(request).frame(step, notation);
  },

  overview(request: LessonRequest, stage: CodeStage, notation: Notation) {
    return lessonFor(request).overview(stage, notation);
  },

  inspect(request: LessonRequest, block: number) {
    return lessonFor(request).inspect(block);
  },

  why(request: LessonRequest, claims: Claim[]) {
    const lesson = lessonFor(request);
    return claims.map(({ part, subject, block }) =>
      part === "frontier" ? lesson.whyFrontier(subject, block) : lesson.whyMerge(block, subject),
    );
  },
};

export type LessonApi = typeof api;

expose(api);
