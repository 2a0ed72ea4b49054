import { hierarchy, tree } from "d3-hierarchy";
import type { Link, Point, Size } from "../drawing";
import { type Arrangement, port } from "./arrangement";

const GAP = { x: 12, y: 24 };
/** Stands over the roots, of which an unreachable block is one. */
const TOP = -1;

/** Children stay in order, and links are straight. The nodes have one height. */
export function asTree(nodes: Size[], links: Link[]): Arrangement {
  const parents = new Map(links.map(({ from, to }) => [to, from]));
  const children = new Map([TOP, ...nodes.keys()].map((node) => [node, [] as number[]]));
  for (const node of nodes.keys()) children.get(parents.get(node) ?? TOP)?.push(node);

  const widthOf = ({ data }: { data: number }) => nodes[data]?.width ?? 0;
  const place = tree<number>()
    .nodeSize([1, (nodes[0]?.height ?? 0) + GAP.y])
    .separation((a, b) => (widthOf(a) + widthOf(b)) / 2 + GAP.x);
  const middles: Point[] = [];
  for (const { data, x, y } of place(hierarchy(TOP, (node) => children.get(node))))
    if (data !== TOP) middles[data] = { x, y };
  return { middles, route: (_, from, to) => [port(from, "bottom"), port(to, "top")] };
}
