// The layout of a graph that can be taken in as a whole: dagre keeps its links short, with few crossings.

import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from "@dagrejs/dagre";
import type { Box, Link, Point, Size } from "../drawing";
import { type Arrangement, port } from "./arrangement";

/** The length of the straight stretch at the end of a link. */
const APPROACH = 14;
/** If the blocks' heights add up to less than this, there is height to spare for longer edges. */
const LOW_GRAPH_HEIGHT = 460;

export function layered(nodes: Size[], links: Link[]): Arrangement {
  const isLow = nodes.reduce((sum, { height }) => sum + height, 0) < LOW_GRAPH_HEIGHT;
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true }).setGraph({
    // The gaps between the nodes of a layer, between links, and between layers, in the units of the drawing.
    nodesep: 28,
    edgesep: 18,
    ranksep: isLow ? 46 : 30,
  });
  for (const [node, size] of nodes.entries()) graph.setNode(`${node}`, { ...size });
  // dagre puts the last successor on the left, and that should be the first in the text.
  const labels = new Map<Link, EdgeLabel>();
  for (const link of links.toSorted((a, b) => b.to - a.to)) {
    // dagre keeps heavier links shorter and straighter, so forward edges win over back edges.
    const label = { weight: link.isBack ? 1 : 3 };
    // A back edge is laid out from its head, so that a loop's header stands above its body.
    const [v, w] = link.isBack ? [link.to, link.from] : [link.from, link.to];
    graph.setEdge({ v: `${v}`, w: `${w}`, name: `${labels.size}` }, label);
    labels.set(link, label);
  }
  layout(graph);

  return {
    middles: nodes.map((_, node) => graph.node(`${node}`) as Point),
    route(link, from, to) {
      // dagre's first and last points lie on the boxes, and `between` chooses better ones.
      const bends = labels.get(link)?.points?.slice(1, -1) ?? [];
      return between(from, link.isBack ? bends.reverse() : bends, to);
    },
  };
}

/** Joins the boxes at the sides that face each other, so that no edge cuts across a corner. */
function between(from: Box, bends: Point[], to: Box): Point[] {
  const isDown = from.y < to.y;
  const start = port(from, isDown ? "bottom" : "top", bends[0]);
  const end = port(to, isDown ? "top" : "bottom", bends.at(-1));
  // An arrow that comes in steeply is easier to follow.
  const approach = { x: end.x, y: end.y + (isDown ? -APPROACH : APPROACH) };
  return [start, ...bends, approach, end];
}
