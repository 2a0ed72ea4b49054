// The layout of a large graph, as in a disassembler. A node's rank is the length of the longest path to it,
// and the nodes of each rank form a row. A link to the next row crosses the gap between the two. Any other
// link runs in a lane: a vertical track beside the rows, on the right if it goes down and on the left if it
// goes up.
//
// Lengths are in the units of the drawing, which are CSS pixels at a zoom of 1. Rows are centred on x = 0.

import type { Link, Point, Size } from "../drawing";
import { type Arrangement, port } from "./arrangement";

/** The space between the nodes of a row, and between rows. */
const GAP = { x: 28, y: 48 };
/** The distance from a lane to the nearest row or lane inside it. */
const LANE = 12;
/** The difference in height between links that run along the same gap. */
const STAGGER = 4;
/** How far before and after a corner a link bends. */
const CORNER = 7;

interface Row {
  top: number;
  bottom: number;
  /** How far the row reaches from the middle, with the lanes so far: to the left, and to the right. */
  reach: [number, number];
}

/** Lays out the nodes in rows by their `ranks`, and routes the links between and beside the rows. */
export function inLanes(nodes: Size[], links: Link[], ranks: number[]): Arrangement {
  const rankOf = (node: number) => ranks[node] as number;
  const isShort = ({ from, to }: Link) => rankOf(to) === rankOf(from) + 1;
  const { rows, middles } = inRows(nodes, links.filter(isShort), ranks);
  const lanes = laneOfEach(
    links.filter((link) => !isShort(link)),
    rankOf,
    rows,
  );

  return {
    middles,
    route(link, from, to) {
      const [sourceRow, targetRow] = [rows[rankOf(link.from)], rows[rankOf(link.to)]] as [Row, Row];
      // A link to the next row has no lane.
      const x = lanes.get(link);
      const start = port(from, "bottom", x === undefined ? middles[link.to] : { x });
      const end = port(to, "top", x === undefined ? middles[link.from] : { x });
      // Links to different nodes mostly cross a gap at different heights.
      const clearance = GAP.y / 4 + (link.to % 3) * STAGGER;
      // The link turns once below the row that it leaves, and once above the row that it enters.
      const exit = { x: start.x, y: sourceRow.bottom + clearance };
      const entry = { x: end.x, y: targetRow.top - clearance };
      if (x === undefined) return [start, { x: start.x, y: sourceRow.bottom }, exit, entry, end];
      return withCorners([start, exit, { x, y: exit.y }, { x, y: entry.y }, entry, end]);
    },
  };
}

/** Places the nodes. Within a row, they follow the order of the nodes in the row above that lead to them. */
function inRows(nodes: Size[], shortLinks: Link[], ranks: number[]) {
  const parents = new Map(shortLinks.map(({ from, to }) => [to, from]));
  const members: number[][] = [];
  for (const [node, rank] of ranks.entries()) {
    members[rank] ??= [];
    members[rank].push(node);
  }

  const middles: Point[] = [];
  const rows: Row[] = [];
  const parentX = (node: number) => middles[parents.get(node) ?? -1]?.x ?? 0;
  for (const row of members) {
    const top = (rows.at(-1)?.bottom ?? 0) + GAP.y;
    const half = row.reduce((sum, node) => sum + (nodes[node] as Size).width + GAP.x, -GAP.x) / 2;
    let left = -half;
    let bottom = top;
    for (const node of row.sort((a, b) => parentX(a) - parentX(b))) {
      const { width, height } = nodes[node] as Size;
      middles[node] = { x: left + width / 2, y: top + height / 2 };
      left += width + GAP.x;
      bottom = Math.max(bottom, top + height);
    }
    rows.push({ top, bottom, reach: [half, half] });
  }
  return { rows, middles };
}

/**
 * The x of each link's lane. Links to one node from one side form a bundle, which shares a lane and spans the
 * rows from `first` to `last`. Side 0 is the left. Short bundles are placed first, so they lie innermost.
 */
function laneOfEach(links: Link[], rankOf: (node: number) => number, rows: Row[]): Map<Link, number> {
  const bundles = new Map<string, { side: 0 | 1; first: number; last: number; links: Link[] }>();
  for (const link of links) {
    const [from, to] = [rankOf(link.from), rankOf(link.to)];
    const side = from < to ? 1 : 0;
    const key = `${link.to} ${side}`;
    const bundle = bundles.get(key) ?? { side, first: to, last: to, links: [] };
    bundle.links.push(link);
    bundles.set(key, { ...bundle, first: Math.min(bundle.first, from), last: Math.max(bundle.last, from) });
  }

  const lanes = new Map<Link, number>();
  const shortestFirst = [...bundles.values()].sort((a, b) => a.last - a.first - (b.last - b.first));
  for (const { side, first, last, links } of shortestFirst) {
    const passed = rows.slice(first, last + 1);
    const distance = passed.reduce((most, { reach }) => Math.max(most, reach[side]), 0) + LANE;
    for (const { reach } of passed) reach[side] = distance;
    for (const link of links) lanes.set(link, side ? distance : -distance);
  }
  return lanes;
}

/**
 * A link is drawn as a B-spline, which only passes near its points. An extra point close to each side of
 * every corner keeps the spline straight between corners.
 */
function withCorners(points: Point[]): Point[] {
  const toward = (from: Point, to: Point | undefined) =>
    to
      ? [{ x: from.x + Math.sign(to.x - from.x) * CORNER, y: from.y + Math.sign(to.y - from.y) * CORNER }]
      : [];
  return points.flatMap((point, at) => [
    ...toward(point, points[at - 1]),
    point,
    ...toward(point, points[at + 1]),
  ]);
}
