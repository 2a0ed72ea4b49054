// A graph before and after layout. Nodes are known by their positions in the list.

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

/** `x` and `y` are those of the top left corner. */
export type Box = Point & Size;

export interface Link {
  from: number;
  to: number;
  /** Whether the link is a back edge, which closes a loop. */
  isBack: boolean;
}

export interface LayoutInput {
  nodes: Size[];
  links: Link[];
  isTree: boolean;
}

export interface Drawing extends Size {
  boxes: Box[];
  /** Each link with its curve, as the data of an SVG path. */
  links: (Link & { path: string })[];
}

export function overlap(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/** The smallest box that holds all of `boxes`, of which there is at least one. */
export function around(boxes: Box[]): Box {
  return boxes.reduce((a, b) => {
    const x = Math.min(a.x, b.x);
    const y = Math.min(a.y, b.y);
    return {
      x,
      y,
      width: Math.max(a.x + a.width, b.x + b.width) - x,
      height: Math.max(a.y + a.height, b.y + b.height) - y,
    };
  });
}
