// A node's rank is the number of its row in a layout from top to bottom. Nodes are numbered from 0, the
// entry.

import type { Link } from "../drawing";

/** The length of the longest path to each node, leaving out the links that close a cycle. No rank up to the last is empty. */
export function ranksOf(count: number, links: Link[]): number[] {
  const successors = Array.from({ length: count }, (): number[] => []);
  for (const { from, to } of links) successors[from]?.push(to);

  const ranks = successors.map(() => 0);
  const ranked = new Set<number>();
  // In reverse postorder, only a link that closes a cycle leads to a node that is ranked already.
  for (const node of postorder(successors).reverse()) {
    ranked.add(node);
    for (const next of successors[node] ?? [])
      if (!ranked.has(next)) ranks[next] = Math.max(ranks[next] ?? 0, (ranks[node] ?? 0) + 1);
  }
  return ranks;
}

function postorder(successors: number[][]): number[] {
  const order: number[] = [];
  const seen = new Set<number>();
  // The search starts at an imaginary node, -1, that leads to every node, so unreachable nodes are listed
  // too.
  const stack = [{ node: -1, rest: successors.keys() }];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const { done, value } = top.rest.next();
    if (done) {
      stack.pop();
      if (top.node >= 0) order.push(top.node);
    } else if (!seen.has(value)) {
      seen.add(value);
      stack.push({ node: value, rest: (successors[value] ?? []).values() });
    }
  }
  return order;
}
