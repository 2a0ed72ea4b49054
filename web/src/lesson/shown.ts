// The step that is on the screen. Both graphs are laid out once for a whole lesson, so that nothing moves between
// steps, and each step then fetches only its frame.

import { computed } from "@preact/signals";
import type { CodeStage, Extent, Frame, Notation } from "phiground";
import { WorkerClient } from "../compiler/client";
import { follow } from "../compiler/follow";
import { isUpToDate, lastGood } from "../compiler/results";
import { staleness } from "../compiler/staleness";
import { option, view } from "../document/state";
import type { LanguageName } from "../editor/languages";
import type { Drawing, LayoutInput } from "../graph/drawing";
import { blockSize } from "../graph/metrics";
import type { LayoutApi } from "../graph/worker";
import { retries } from "../network/retry";
import { messageOf } from "../wording";
import { lessonWorker, type OpenLesson, openLesson, request } from "./outline";

/** A lesson, and how the user has chosen to see its code. */
interface Presentation extends OpenLesson {
  notation: Notation;
  language: LanguageName;
  /** False if blocks show only their names. */
  hasCode: boolean;
  /** Which code is shown in a view that has no steps. */
  overview: CodeStage | undefined;
}

interface LaidOut extends Presentation {
  /** Each graph is a drawing, or else the reason why there is none. */
  cfg: Drawing | string;
  tree: Drawing | string;
}

export interface Shown extends LaidOut {
  frame: Frame;
}

const layoutWorker = new WorkerClient<LayoutApi>(
  () => new Worker(new URL("../graph/worker.ts", import.meta.url), { type: "module" }),
);

const chosenNotation = option("notation");
const blockContent = option("blocks");
const chosenStep = option("step");

const presentation = computed((): Presentation | null => {
  const lesson = openLesson.result.value;
  if (!lesson) return null;
  // A retry lays out the graphs that could not be laid out before.
  void retries.value;
  const { notations } = lesson.outline;
  const notation = notations.find((each) => each === chosenNotation.value) ?? (notations[0] as Notation);
  const isLlvm = notation === "phis" && lastGood.peek()?.compilation.language === "llvm";
  const stage = view.value === "graphs" && blockContent.value === "promoted" ? "after" : "before";
  return {
    ...lesson,
    notation,
    language: notation === "textbook" ? "tac" : isLlvm ? "llvm" : "mlir",
    hasCode: blockContent.value !== "names",
    overview: view.value === "lesson" ? undefined : stage,
  };
});

const layOutCfg = cachingLayout();
const layOutTree = cachingLayout();

const laidOut = follow(presentation, async (next): Promise<LaidOut> => {
  const [cfg, tree] = await Promise.all([
    layOutCfg(cfgOf(next, await extentsOf(next))),
    layOutTree(treeOf(next)),
  ]);
  return { ...next, cfg, tree };
});

let lastWanted: { lesson: LaidOut; step: number } | null = null;

// The chosen step belongs to the newest lesson. Until that lesson is laid out, the old one therefore stays as it is.
const wantedStep = computed(() => {
  const lesson = laidOut.result.value;
  const newest = request.value;
  if (!lesson) lastWanted = null;
  else if (lesson.request === newest)
    lastWanted = {
      lesson,
      step: lesson.overview ? 0 : Math.min(chosenStep.value ?? 0, lesson.outline.steps - 1),
    };
  return lastWanted;
});

const withFrame = follow(
  wantedStep,
  async ({ lesson, step }): Promise<Shown> => ({ ...lesson, frame: await frameOf(lesson, step) }),
);

export const shown = withFrame.result;

export const failure = computed(
  () => openLesson.failure.value ?? laidOut.failure.value ?? withFrame.failure.value,
);

export const lessonStaleness = staleness(
  () => shown.value !== null && !(isUpToDate.value && shown.value.request === request.value),
);

async function frameOf({ request, notation, overview }: Presentation, step: number): Promise<Frame> {
  const frame = await lessonWorker.call((api) =>
    overview ? api.overview(request, overview, notation) : api.frame(request, step, notation),
  );
  return frame as Frame;
}

/** An overview leaves no room for later lines, since in an exercise that room would give the answer away. */
async function extentsOf(lesson: Presentation): Promise<Extent[] | null> {
  if (!lesson.hasCode) return null;
  if (!lesson.overview) return lessonWorker.call((api) => api.extents(lesson.request, lesson.notation));
  return (await frameOf(lesson, 0)).code.map((lines) => ({
    lines: lines.length,
    columns: lines.reduce((most, { text }) => Math.max(most, text.length), 0),
  }));
}

function cfgOf({ outline, positions }: OpenLesson, extents: Extent[] | null): LayoutInput {
  const { blocks } = outline.function;
  return {
    nodes: blocks.map(({ name }, node) => blockSize(name, extents?.[node])),
    links: blocks.flatMap(({ successors, backEdges }, from) =>
      successors.map((name) => ({
        from,
        to: positions.get(name) as number,
        isBack: backEdges.includes(name),
      })),
    ),
    isTree: false,
  };
}

function treeOf({ outline, positions }: OpenLesson): LayoutInput {
  const { blocks } = outline.function;
  return {
    nodes: blocks.map(({ name }) => blockSize(name)),
    links: blocks.flatMap(({ idom }, to) =>
      idom === null ? [] : [{ from: positions.get(idom) as number, to, isBack: false }],
    ),
    isTree: true,
  };
}

/** Makes a function that gives the same drawing for the same graph, so an edit that keeps the shape moves nothing. */
function cachingLayout() {
  let last: { key: string; drawing: Drawing } | undefined;
  return async (graph: LayoutInput): Promise<Drawing | string> => {
    const key = JSON.stringify(graph);
    try {
      if (last?.key !== key) last = { key, drawing: await layoutWorker.call((api) => api.layOut(graph)) };
      return last.drawing;
    } catch (error) {
      return `This graph could not be laid out: ${messageOf(error)}.`;
    }
  };
}
