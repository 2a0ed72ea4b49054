// Which blocks and edges stand out, and how.

import type { Look } from "../graph/Block";
import type { Shown } from "./board";
import { phaseAt } from "./phases";
import { dominatedBy } from "./pointing";

export interface Emphasis {
  looks: Map<number, Look>;
  /** The edges of the CFG that are followed. */
  edges: [number, number][];
  /** The block to keep in sight. */
  subject?: number;
}

/** What the other blocks of a step are to the one that it is about. */
const RELATIONS: Partial<Record<string, string>> = {
  slots: "assigns",
  dominators: "idom",
  frontiers: "frontier",
};

export function emphasisOfStep({ outline, frame }: Shown): Emphasis {
  const tag = RELATIONS[phaseAt(outline, frame.step).phase];
  const looks = new Map<number, Look>(frame.path.map((node) => [node, { role: "within" }]));
  for (const node of frame.related) looks.set(node, { role: "related", tag });
  if (frame.focus !== undefined) looks.set(frame.focus, { ...looks.get(frame.focus), role: "focus" });
  return { looks, edges: frame.edges, subject: frame.focus ?? frame.related[0] };
}

export function emphasisOfBlock(now: Shown, node: number): Emphasis {
  const looks = new Map<number, Look>(
    dominatedBy(now, node).map((each) => [each, { role: "within", tag: "dominated" }]),
  );
  for (const name of now.outline.function.blocks[node]?.frontier ?? [])
    looks.set(now.positions.get(name) as number, { role: "related", tag: "frontier" });
  looks.set(node, { ...looks.get(node), role: "focus" });
  return { looks, edges: [] };
}
