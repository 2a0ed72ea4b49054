import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from "@dagrejs/dagre";
import { curveBasis, line } from "d3-shape";
import { around, type Box, type Drawing, type Link, type Point, type Sketch } from "./drawing";

const MARGIN = 14;
/** The room at a block's right for an edge back to itself. */
const LOOP = 34;
const APPROACH = 14;
/** With blocks that are lower than this in all, there is height to spare for the edges. */
const LOW = 460;
/** From here on, dagre's best ranking takes too long. */
const MANY_NODES = 150;

const curve = line<Point>(
  ({ x }) => x,
  ({ y }) => y,
)
  .curve(curveBasis)
  .digits(1);

export function layOut({ nodes, links, isTree }: Sketch): Drawing {
  const isLow = nodes.reduce((sum, { height }) => sum + height, 0) < LOW;
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true }).setGraph({
    nodesep: isTree ? 12 : 28,
    edgesep: isTree ? 4 : 18,
    ranksep: isTree ? 24 : isLow ? 46 : 30,
    ranker: nodes.length < MANY_NODES ? "network-simplex" : "tight-tree",
  });
  const looping = new Set(links.filter(({ from, to }) => from === to).map(({ from }) => from));
  for (const [node, { width, height }] of nodes.entries())
    graph.setNode(`${node}`, { width: width + (looping.has(node) ? 2 * LOOP : 0), height });
  for (const [index, link] of links.entries())
    if (link.from !== link.to) graph.setEdge(downward(link, index), { weight: link.isBack ? 1 : 3 });
  layout(graph, { disableOptimalOrderHeuristic: isTree });

  const boxes = nodes.map(({ width, height }, node) => {
    const { x = 0, y = 0 } = graph.node(`${node}`);
    return { x: x - width / 2, y: y - height / 2, width, height };
  });
  function route(link: Link, index: number): Point[] {
    const [from, to] = [boxes[link.from], boxes[link.to]] as [Box, Box];
    if (from === to) return loop(from);
    if (isTree) return [port(from, "bottom"), port(to, "top")];
    const bends = graph.edge(downward(link, index)).points?.slice(1, -1) ?? [];
    return between(from, link.isBack ? bends.reverse() : bends, to);
  }
  const routed = links.map((link, index) => ({ link, points: route(link, index) }));

  // dagre's own bounds leave out the edges that go round the outside.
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

/** A back edge is laid out from its head, so that a loop's header stands above its body. */
function downward({ from, to, isBack }: Link, index: number) {
  return { v: `${isBack ? to : from}`, w: `${isBack ? from : to}`, name: `${index}` };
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

function port({ x, y, width, height }: Box, side: "top" | "bottom", toward?: Point): Point {
  const middle = x + width / 2;
  // Bends far to the side still get ports of their own, in the same order.
  const reach = width / 2 - 6;
  const offset = toward ? reach * Math.tanh((toward.x - middle) / (1.4 * reach)) : 0;
  return { x: middle + offset, y: side === "top" ? y : y + height };
}

function loop({ x, y, width, height }: Box): Point[] {
  const [right, middle, half] = [x + width, y + height / 2, Math.min(height / 2 - 5, 20)];
  return [
    { x: right, y: middle + half },
    { x: right + LOOP, y: middle + half + 6 },
    { x: right + LOOP, y: middle - half - 6 },
    { x: right, y: middle - half },
  ];
}
