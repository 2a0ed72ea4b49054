import { expose } from "comlink";
import { type ExplainOptions, init, Lesson, type Notation } from "phiground";

export interface Request {
  text: string;
  options: ExplainOptions;
}

/** A block in the frontier of a block, or a slot's merge in a block, by positions in the outline. */
export type Claim = { part: "frontier" | "merge"; subject: number; block: number };

let open: { key: string; lesson: Lesson } | undefined;

/** Each call names its lesson, so that the lesson can be made again after a crash or in a new worker. */
function lessonFor(request: Request): Lesson {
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

  outline(request: Request) {
    const lesson = lessonFor(request);
    return { outline: lesson.outline(), diagnostics: lesson.diagnostics() };
  },

  extents(request: Request, notation: Notation) {
    return lessonFor(request).extents(notation);
  },

  frame(request: Request, step: number, notation: Notation) {
    return lessonFor(request).frame(step, notation);
  },

  why(request: Request, claims: Claim[]) {
    const lesson = lessonFor(request);
    return claims.map(({ part, subject, block }) =>
      part === "frontier" ? lesson.whyFrontier(subject, block) : lesson.whyMerge(block, subject),
    );
  },
};

export type LessonApi = typeof api;

expose(api);
