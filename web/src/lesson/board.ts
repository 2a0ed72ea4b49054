// What is on the board: the two graphs, laid out once for the whole lesson, and the step that they show.

import { computed } from "@preact/signals";
import type { Extent, Frame, Notation } from "phiground";
import { WorkerClient } from "../compiler/client";
import { follow } from "../compiler/follow";
import { isUpToDate, lastGood } from "../compiler/results";
import { staleness } from "../compiler/staleness";
import { option, view } from "../document/state";
import type { LanguageName } from "../editor/languages";
import type { Drawing, Sketch } from "../graph/drawing";
import { blockSize } from "../graph/metrics";
import type { LayoutApi } from "../graph/worker";
import { retries } from "../network/retry";
import { messageOf } from "../wording";
import { type Course, course, request, teacher } from "./course";

interface Plan extends Course {
  notation: Notation;
  language: LanguageName;
  hasCode: boolean;
  /** The one step that is shown, outside the step-through. */
  still: number | undefined;
}

export interface Board extends Plan {
  /** A drawing, or why there is none. */
  cfg: Drawing | string;
  tree: Drawing | string;
}

export interface Shown extends Board {
  frame: Frame;
}

const draughtsman = new WorkerClient<LayoutApi>(
  () => new Worker(new URL("../graph/worker.ts", import.meta.url), { type: "module" }),
);

const [chosenNotation, blocks, chosenStep] = [option("notation"), option("blocks"), option("step")];

const plan = computed((): Plan | null => {
  const current = course.result.value;
  if (!current) return null;
  // A retry lays out the graphs that could not be laid out before.
  void retries.value;
  const { notations, steps } = current.outline;
  const notation = notations.find((each) => each === chosenNotation.value) ?? (notations[0] as Notation);
  const isLlvm = notation === "phis" && lastGood.peek()?.compilation.language === "llvm";
  const isPromoted = view.value === "graphs" && blocks.value === "promoted";
  return {
    ...current,
    notation,
    language: notation === "textbook" ? "tac" : isLlvm ? "llvm" : "mlir",
    hasCode: blocks.value !== "names",
    still: view.value === "lesson" ? undefined : isPromoted ? steps - 1 : 0,
  };
});

const [drawCfg, drawTree] = [drawer(), drawer()];

const board = follow(plan, async (next): Promise<Board> => {
  const [cfg, tree] = await Promise.all([
    drawCfg(cfgOf(next, await extentsOf(next))),
    drawTree(treeOf(next)),
  ]);
  return { ...next, cfg, tree };
});

let moment: { board: Board; step: number } | null = null;

// Until a new board is ready, the old one stays as it is: the step is a step of the new one.
const nextMoment = computed(() => {
  const [ready, wanted] = [board.result.value, request.value];
  if (!ready) moment = null;
  else if (ready.request === wanted)
    moment = { board: ready, step: ready.still ?? Math.min(chosenStep.value ?? 0, ready.outline.steps - 1) };
  return moment;
});

const stepped = follow(
  nextMoment,
  async ({ board, step }): Promise<Shown> => ({ ...board, frame: await frameOf(board, step) }),
);

export const shown = stepped.result;

export const failure = computed(() => course.failure.value ?? board.failure.value ?? stepped.failure.value);

export const boardStaleness = staleness(
  () => shown.value !== null && !(isUpToDate.value && shown.value.request === request.value),
);

async function frameOf({ request, notation }: Plan, step: number): Promise<Frame> {
  return (await teacher.call((api) => api.frame(request, step, notation))) as Frame;
}

/** A still has no room to spare, which in an exercise would tell where the merges go. */
async function extentsOf(plan: Plan): Promise<Extent[] | null> {
  if (!plan.hasCode) return null;
  if (plan.still === undefined) return teacher.call((api) => api.extents(plan.request, plan.notation));
  return (await frameOf(plan, plan.still)).code.map((lines) => ({
    lines: lines.length,
    columns: lines.reduce((most, { text }) => Math.max(most, text.length), 0),
  }));
}

function cfgOf({ outline, positions }: Course, extents: Extent[] | null): Sketch {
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

function treeOf({ outline, positions }: Course): Sketch {
  const { blocks } = outline.function;
  return {
    nodes: blocks.map(({ name }) => blockSize(name)),
    links: blocks.flatMap(({ idom }, to) =>
      idom === null ? [] : [{ from: positions.get(idom) as number, to, isBack: false }],
    ),
    isTree: true,
  };
}

/** Gives the same drawing for the same sketch, so an edit that leaves the shape alone moves nothing. */
function drawer() {
  let last: { key: string; drawing: Drawing } | undefined;
  return async (sketch: Sketch): Promise<Drawing | string> => {
    const key = JSON.stringify(sketch);
    try {
      if (last?.key !== key) last = { key, drawing: await draughtsman.call((api) => api.layOut(sketch)) };
      return last.drawing;
    } catch (error) {
      return `This graph could not be laid out: ${messageOf(error)}.`;
    }
  };
}
