import type { Box, Link, Point } from "../drawing";

/** What each kind of layout returns. The caller draws the links from a node to itself. */
export interface Arrangement {
  /** The centre of each node. */
  middles: Point[];
  /** The control points of a link's curve between the boxes of its nodes. */
  route(link: Link, from: Box, to: Box): Point[];
}

/** Where a link meets a side of a box. */
export function port({ x, y, width, height }: Box, side: "top" | "bottom", toward?: { x: number }): Point {
  const middle = x + width / 2;
  // Bends far to the side still get ports of their own, in the same order.
  const reach = width / 2 - 6;
  const offset = toward ? reach * Math.tanh((toward.x - middle) / (1.4 * reach)) : 0;
  return { x: middle + offset, y: side === "top" ? y : y + height };
}
