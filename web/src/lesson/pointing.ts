// The block that is pointed at or chosen, and its ties to the text panes.

import { batch, computed, effect, signal } from "@preact/signals";
import { lastGood } from "../compiler/results";
import { idsWithin } from "../compiler/source-map";
import { counterparts, type Focus, focus, hovered, pin } from "../focus";
import { type Shown, shown } from "./shown";

/** The block that is under the pointer or has the keyboard's focus, in either graph. */
export const pointed = signal<number | null>(null);

/** The block that has been clicked, to ask the lesson about it. */
export const chosen = signal<number | null>(null);

export function point(node: number | null): void {
  if (node === pointed.peek()) return;
  batch(() => {
    pointed.value = node;
    hovered.value = focusOnBlock(shown.peek(), node);
  });
}

export function choose(node: number | null): void {
  chosen.value = node === chosen.peek() ? null : node;
  pin(focusOnBlock(shown.peek(), chosen.peek()));
}

/** The innermost block around what is pointed at in a text pane. */
export const linked = computed(() => {
  const inText = focus.value;
  const good = lastGood.value;
  const now = shown.value;
  if (!inText || inText.origin === "graph" || !now || good?.text !== now.request.text) return null;
  const [span] = counterparts(inText, "ops", good, "input");
  const around = now.outline.function.blocks
    .map(({ place }, node) => ({ ...place, node }))
    .filter(({ from, to }) => span && from <= span.from && span.from < to);
  return around.sort((a, b) => a.to - a.from - (b.to - b.from))[0]?.node ?? null;
});

let before: Shown | null = null;

// A new step ends all pointing, and the input then highlights the step's block. A question about a block stays
// open when only the lesson's options change.
effect(() => {
  const now = shown.value;
  const isChangeOfOptions = now?.request !== before?.request && sameBlocks(now, before);
  batch(() => {
    pointed.value = null;
    if (!isChangeOfOptions) chosen.value = null;
    if (now?.request === before?.request) pin(focusOnBlock(now, now?.frame.highlights.focus ?? null));
  });
  before = now;
});

function sameBlocks(a: Shown | null, b: Shown | null): boolean {
  const names = (lesson: Shown | null) =>
    JSON.stringify([lesson?.outline.function.name, ...(lesson?.positions.keys() ?? [])]);
  return names(a) === names(b);
}

function focusOnBlock(now: Shown | null, node: number | null): Focus | null {
  const result = lastGood.peek();
  const place = node === null ? undefined : now?.outline.function.blocks[node]?.place;
  if (!place || !result || result.text !== now?.request.text) return null;
  return {
    result,
    ops: idsWithin(result.compilation.maps.input.ops, [place]),
    values: new Set(),
    origin: "graph",
  };
}

/** The blocks that `root` strictly dominates: its subtree, in the order of the text. */
export function dominatedBy({ outline, positions }: Shown, root: number): number[] {
  const { blocks } = outline.function;
  const children = blocks.map((): number[] => []);
  for (const [node, { idom }] of blocks.entries())
    if (idom !== null) children[positions.get(idom) as number]?.push(node);
  const found = new Set(children[root]);
  for (const node of found) for (const child of children[node] ?? []) found.add(child);
  return [...found].sort((a, b) => a - b);
}
