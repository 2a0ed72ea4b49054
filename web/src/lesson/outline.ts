// The lesson on the document's function: asking the worker for its outline, and keeping the reader's place in it.

import { computed } from "@preact/signals";
import type { Answer, Outline } from "phiground";
import { WasmClient } from "../compiler/client";
import { follow } from "../compiler/follow";
import { lastGood } from "../compiler/results";
import { changeOptions } from "../document/session";
import type { PageOptions } from "../document/snapshot";
import { opened, option, options, view } from "../document/state";
import { type Bookmark, bookmarkAt, stepAt } from "./phases";
import type { Claim, LessonApi, LessonRequest } from "./worker";

export interface OpenLesson {
  request: LessonRequest;
  outline: Outline;
  /** Each block's position in the outline, by its name. */
  positions: Map<string, number>;
}

/** The core has no lesson for this request, and another try would get the same answer. */
export class NoLessonError extends Error {}

export const lessonWorker = new WasmClient<LessonApi>(
  () => new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }),
);

const name = option("function");
const slot = option("slot");
const placement = option("placement");
const lowered = option("lowered");
const followedSlot = computed(() => (view.value === "graphs" ? undefined : slot.value));
const isWanted = computed(() => view.value !== "playground");

export const request = computed((): LessonRequest | null => {
  const good = lastGood.value;
  if (!isWanted.value || good?.document !== opened.value) return null;
  return {
    text: good.text,
    options: {
      pipeline: good.options.passes ?? [],
      lowered: lowered.value,
      function: name.value,
      slot: followedSlot.value,
      placement: placement.value,
    },
  };
});

/** The place to go back to once the lesson has changed. */
let bookmark: Bookmark | undefined;

export const openLesson = follow(request, async (asked): Promise<OpenLesson> => {
  const { outline, diagnostics } = await lessonWorker.call((api) => api.outline(asked));
  if (!outline) throw new NoLessonError(diagnostics[0]?.message);
  if (bookmark && asked === request.peek()) {
    changeOptions({ step: stepAt(outline, bookmark) });
    bookmark = undefined;
  }
  return {
    request: asked,
    outline,
    positions: new Map(outline.function.blocks.map(({ name }, at) => [name, at])),
  };
});

const fallbackRequest = computed((): LessonRequest | null => {
  const asked = request.value;
  if (!openLesson.failure.value || asked?.options.function === undefined) return null;
  return { ...asked, options: { ...asked.options, function: undefined } };
});

/** While the chosen function is too large for a lesson, this outline of another one supplies the list of functions. */
export const fallbackOutline = follow(
  fallbackRequest,
  async (asked) => (await lessonWorker.call((api) => api.outline(asked))).outline,
).result;

opened.subscribe(() => {
  bookmark = undefined;
});

/** Makes a change that numbers the steps anew, and stays at the same point of the lesson. */
export function changeLesson(change: Partial<PageOptions>): void {
  const outline = openLesson.result.value?.outline;
  bookmark ??= outline && bookmarkAt(outline, options.value.step ?? 0);
  changeOptions(change);
}

/** Whether each claim holds, and why. */
export async function why({ request }: OpenLesson, claims: Claim[]): Promise<Answer[]> {
  return (await lessonWorker.call((api) => api.why(request, claims))).filter((answer) => answer !== null);
}
