// The layout of a tree, such as the dominator tree, by d3's tidy tree algorithm.

import { hierarchy, tree } from "d3-hierarchy";
import type { Link, Point, Size } from "../drawing";
import { type Arrangement, port } from "./arrangement";

/** The space between neighbours and between levels, in the units of the drawing. */
const GAP = { x: 12, y: 24 };
/** An invisible node above all roots. The entry is one root, and each unreachable block is another. */
const TOP = -1;

/** Lays out a forest whose nodes all have one height. Children stay in order, and links are straight. */
export function asTree(nodes: Size[], links: Link[]): Arrangement {
  const parents = new Map(links.map(({ from, to }) => [to, from]));
  const children = new Map([TOP, ...nodes.keys()].map((node) => [node, [] as number[]]));
  for (const node of nodes.keys()) children.get(parents.get(node) ?? TOP)?.push(node);

  const widthOf = ({ data }: { data: number }) => nodes[data]?.width ?? 0;
  // With a node width of 1, d3 takes the separation as the distance between the centres of two neighbours.
  const place = tree<number>()
    .nodeSize([1, (nodes[0]?.height ?? 0) + GAP.y])
    .separation((a, b) => (widthOf(a) + widthOf(b)) / 2 + GAP.x);
  const middles: Point[] = [];
  for (const { data, x, y } of place(hierarchy(TOP, (node) => children.get(node))))
    if (data !== TOP) middles[data] = { x, y };
  return { middles, route: (_, from, to) => [port(from, "bottom"), port(to, "top")] };
}
