// The lesson on the document's function: its outline, and the core's answers about it.

import { computed } from "@preact/signals";
import type { Answer, Outline } from "phiground";
import { WasmClient } from "../compiler/client";
import { follow } from "../compiler/follow";
import { lastGood } from "../compiler/results";
import { changeOptions } from "../document/session";
import type { PageOptions } from "../document/snapshot";
import { opened, option, options, view } from "../document/state";
import { type Bookmark, bookmarkAt, stepAt } from "./phases";
import type { Claim, LessonApi, Request } from "./worker";

export interface Course {
  request: Request;
  outline: Outline;
  /** Each block's position in the outline, by its name. */
  positions: Map<string, number>;
}

/** The core has no lesson for this request, and another try would get the same answer. */
export class NoLessonError extends Error {}

export const teacher = new WasmClient<LessonApi>(
  () => new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }),
);

const [name, slot, placement, lowered] = [
  option("function"),
  option("slot"),
  option("placement"),
  option("lowered"),
];
const followed = computed(() => (view.value === "graphs" ? undefined : slot.value));
const isWanted = computed(() => view.value !== "playground");

export const request = computed((): Request | null => {
  const good = lastGood.value;
  if (!isWanted.value || good?.document !== opened.value) return null;
  const all = good.options.passes ?? [];
  const promotion = all.findIndex((pass) => pass.endsWith("mem2reg"));
  const passes = [
    ...(promotion < 0 ? all : all.slice(0, promotion)),
    ...(lowered.value ? ["convert-scf-to-cf"] : []),
  ];
  return {
    text: good.text,
    options: { passes, function: name.value, slot: followed.value, placement: placement.value },
  };
});

let bookmark: Bookmark | undefined;

export const course = follow(request, async (asked): Promise<Course> => {
  const { outline, diagnostics } = await teacher.call((api) => api.outline(asked));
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

const spareRequest = computed((): Request | null => {
  const asked = request.value;
  if (!course.failure.value || asked?.options.function === undefined) return null;
  return { ...asked, options: { ...asked.options, function: undefined } };
});

/** While the chosen function is too large for a lesson, this outline of another one supplies the list of functions. */
export const spareOutline = follow(
  spareRequest,
  async (asked) => (await teacher.call((api) => api.outline(asked))).outline,
).result;

opened.subscribe(() => {
  bookmark = undefined;
});

/** Makes a change that numbers the steps anew, and stays at the same point of the lesson. */
export function changeCourse(change: Partial<PageOptions>): void {
  const outline = course.result.value?.outline;
  bookmark ??= outline && bookmarkAt(outline, options.value.step ?? 0);
  changeOptions(change);
}

export async function why({ request }: Course, claims: Claim[]): Promise<Answer[]> {
  return (await teacher.call((api) => api.why(request, claims))).filter((answer) => answer !== null);
}
