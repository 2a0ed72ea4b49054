// Laying out a graph: a tree as a tree, a small graph in layers, and a large one in rows with lanes beside them.
//
// A node is a block, and a link is an edge. Each layout returns an `Arrangement`. This file turns that into
// boxes and SVG paths, and draws the links from a node to itself.

import { curveBasis, line } from "d3-shape";
import {
  around,
  type Box,
  type Drawing,
  type LayoutInput,
  type Link,
  type Point,
  type Size,
} from "../drawing";
import type { Arrangement } from "./arrangement";
import { inLanes } from "./lanes";
import { layered } from "./layered";
import { ranksOf } from "./ranks";
import { asTree } from "./tree";

/** The empty border around a drawing, in CSS pixels at a zoom of 1. */
const MARGIN = 14;
/** The room at a block's right for an edge back to itself. */
const LOOP = 34;
/** dagre makes a node wherever a link crosses a rank, and takes seconds for thousands of them. */
const MAX_DAGRE_NODES = 300;

/**
 * Turns control points into the SVG path of a B-spline, which joins the first to the last and passes near the
 * rest.
 */
const curve = line<Point>(
  ({ x }) => x,
  ({ y }) => y,
)
  .curve(curveBasis)
  .digits(1);

/** Places the nodes and routes the links, in a drawing whose top left corner is at (0, 0). */
export function layOut({ nodes, links, isTree }: LayoutInput): Drawing {
  // A node with a link to itself is laid out wider, on both sides so that its box stays centred.
  const looping = new Set(links.filter(({ from, to }) => from === to).map(({ from }) => from));
  const { middles, route } = (isTree ? asTree : asFlow)(
    nodes.map(({ width, height }, node) => ({ width: width + (looping.has(node) ? 2 * LOOP : 0), height })),
    links.filter(({ from, to }) => from !== to),
  );
  const boxes = nodes.map(({ width, height }, node) => {
    const { x, y } = middles[node] as Point;
    return { x: x - width / 2, y: y - height / 2, width, height };
  });
  const routed = links.map((link) => {
    const [from, to] = [boxes[link.from], boxes[link.to]] as [Box, Box];
    return { link, points: from === to ? loop(from) : route(link, from, to) };
  });

  const bends = routed.flatMap(({ points }) => points.map((point) => ({ ...point, width: 0, height: 0 })));
  const { x, y, width, height } = around([...boxes, ...bends]);
  const shift = <T extends Point>(point: T): T => ({
    ...point,
    x: point.x - x + MARGIN,
    y: point.y - y + MARGIN,
  });
  return {
    width: width + 2 * MARGIN,
    height: height + 2 * MARGIN,
    boxes: boxes.map(shift),
    links: routed.map(({ link, points }) => ({ ...link, path: curve(points.map(shift)) ?? "" })),
  };
}

/** Lays out a control-flow graph: with dagre if that will be quick, and otherwise with lanes. */
function asFlow(nodes: Size[], links: Link[]): Arrangement {
  const ranks = ranksOf(nodes.length, links);
  const crossed = links.reduce(
    (sum, { from, to }) => sum + Math.abs((ranks[to] ?? 0) - (ranks[from] ?? 0)),
    0,
  );
  return nodes.length + crossed <= MAX_DAGRE_NODES ? layered(nodes, links) : inLanes(nodes, links, ranks);
}

/** The control points of a link that leaves the right side of a box and comes back higher up. */
function loop({ x, y, width, height }: Box): Point[] {
  const right = x + width;
  const middle = y + height / 2;
  const half = Math.min(height / 2 - 5, 20);
  return [
    { x: right, y: middle + half },
    { x: right + LOOP, y: middle + half + 6 },
    { x: right + LOOP, y: middle - half - 6 },
    { x: right, y: middle - half },
  ];
}
