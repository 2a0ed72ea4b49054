import type { Box, Link, Point } from "../drawing";

/** What each kind of layout returns. The caller draws the links from a node to itself. */
export interface Arrangement {
  /** The centre of each node. */
  middles: Point[];
  /** The control points of a link's curve between the boxes of its nodes. */
  route(link: Link, from: Box, to: Box): Point[];
}

/**
 * The point where a link meets the top or the bottom of a box. The point is shifted from the middle towards
 * `toward`, where the link goes next, so that several links fan out.
 */
export function port({ x, y, width, height }: Box, side: "top" | "bottom", toward?: { x: number }): Point {
  const middle = x + width / 2;
  // `tanh` maps any distance into the side's width and keeps the order, so distant targets still get distinct
  // points. The 6 keeps a point off the rounded corners, and the 1.4 sets how fast points spread.
  const reach = width / 2 - 6;
  const offset = toward ? reach * Math.tanh((toward.x - middle) / (1.4 * reach)) : 0;
  return { x: middle + offset, y: side === "top" ? y : y + height };
}
