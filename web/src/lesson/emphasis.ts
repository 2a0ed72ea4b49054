// Which blocks and edges stand out, and how.

import type { Look } from "../graph/Block";
import { phaseAt } from "./phases";
import { dominatedBy } from "./pointing";
import type { Shown } from "./shown";

export interface Emphasis {
  looks: Map<number, Look>;
  /** The edges of the CFG that are followed. */
  edges: [number, number][];
  /** The block to keep in sight. */
  subject?: number;
}

export function emphasisOfStep({ outline, frame }: Shown): Emphasis {
  const { focus, related, edges } = frame.highlights;
  const tag = phaseAt(outline, frame.step).relatedTag;
  const looks = new Map<number, Look>(frame.tree.path.map((node) => [node, { role: "within" }]));
  for (const node of related) looks.set(node, { role: "related", tag });
  if (focus !== undefined) looks.set(focus, { ...looks.get(focus), role: "focus" });
  return { looks, edges, subject: focus ?? related[0] };
}

/** Shows the blocks that a block dominates, and its frontier. */
export function emphasisOfBlock(now: Shown, node: number): Emphasis {
  const looks = new Map<number, Look>(
    dominatedBy(now, node).map((each) => [each, { role: "within", tag: "dominated" }]),
  );
  for (const name of now.outline.function.blocks[node]?.frontier ?? [])
    looks.set(now.positions.get(name) as number, { role: "related", tag: "frontier" });
  looks.set(node, { ...looks.get(node), role: "focus" });
  return { looks, edges: [] };
}
