// The guided examples, in the order of a course. Names from a program stand between backticks.

import type { PageOptions } from "../document/snapshot";
import type { Example } from "../examples/first";

export interface GuidedExample extends Example {
  /** What to look for. */
  note: string;
  /** Where the shape of the graph comes from. The statements are ours. */
  credit?: string;
}

const files = import.meta.glob<string>("./*.{tac,ll,mlir}", {
  query: "?raw",
  import: "default",
  eager: true,
});

function guided(file: string, about: Omit<GuidedExample, "id" | "text">): GuidedExample {
  const options: Partial<PageOptions> = { view: "lesson", ...about.options };
  return { ...about, id: file.replace(/\.\w+$/, ""), text: files[`./${file}`] ?? "", options };
}

export const guide: GuidedExample[] = [
  guided("straight-line.tac", {
    title: "Straight line",
    summary: "Renaming alone: each assignment makes a new name",
    note: "With one block no paths join, so there is no φ. Go to Renaming and watch the stack of `total` grow: each use takes the name on top.",
  }),
  guided("diamond.tac", {
    title: "Diamond",
    summary: "Two assignments meet in one φ",
    note: "Neither arm dominates `endif1`, so it is in the frontier of both, and `gap` gets a φ there. Click that block to see why `a` and `b` get none.",
  }),
  guided("loop.tac", {
    title: "Loop",
    summary: "A header in its own frontier",
    note: "The back edge puts `B1` in its own frontier. In Renaming, the φs there get their first operands at once, and the second only when the walk has been through `B2`.",
  }),
  guided("nested-loops.tac", {
    title: "Nested loops",
    summary: "One φ calls for another",
    note: "Follow `count`: the assignment in `B4` asks for a φ in `B3`, and that φ for one in `B1`. This is why the frontier is iterated. `j` is dead in `B1`, so only pruned placement spares it a φ there.",
  }),
  guided("appel.tac", {
    title: "Appel",
    summary: "A branch inside a loop",
    note: "`j` and `k` meet in `B7`, and again in `B2`. `i` is assigned only in the entry, whose frontier is empty. All three placements agree.",
    credit: "Appel, Modern Compiler Implementation, chapter 19",
  }),
  guided("cooper-torczon.tac", {
    title: "Cooper and Torczon",
    summary: "13, 11 or 7 φs, by placement",
    note: "Go to the end of Placement and switch. Minimal gives 13 φs. Semi-pruned, the book's choice, drops those of `y` and `z`, which never leave `B3`: 11. Pruned, as in LLVM, also drops `a` to `d` in `B1`, where they are dead: 7.",
    credit: "Cooper and Torczon, Engineering a Compiler",
    options: { placement: "semi-pruned" },
  }),
  guided("cytron.tac", {
    title: "Cytron et al.",
    summary: "The graph of the paper that brought frontiers",
    note: "The edge from `B0` to `BX` puts `BX` in many frontiers, so minimal placement gives it four φs that nothing reads. Follow `L` alone to see a worklist at its longest.",
    credit: "Cytron, Ferrante, Rosen, Wegman and Zadeck, 1991",
    options: { placement: "minimal" },
  }),
  guided("ssa-book.tac", {
    title: "The SSA book",
    summary: "A loop with two exits",
    note: "`t` lives only inside `BC`, so semi-pruned placement drops its three φs. Nothing assigns `x` or `y` before the loop, so their φs in `BA` start with `undef`.",
    credit: "SSA-based Compiler Design, the chapter on construction",
    options: { placement: "minimal" },
  }),
  guided("irreducible.tac", {
    title: "Irreducible loop",
    summary: "A cycle with two entries and no back edge",
    note: "Neither `B1` nor `B2` dominates the other, so their cycle has no back edge, and each is in the frontier of the other. The algorithm needs no special case.",
    credit: "Cooper, Harvey and Kennedy, A Simple, Fast Dominance Algorithm, figure 2",
  }),
  guided("unwritten.tac", {
    title: "Read before write",
    summary: "An empty stack gives undef",
    note: "One path reaches the `return` without assigning `extra`. Its stack is empty on that edge, so the φ gets `undef` for an operand.",
  }),
  guided("escape.ll", {
    title: "Escaping address",
    summary: "A call keeps a slot in memory",
    note: "`@read` learns the address of `%input` and may store to it unseen, so that slot keeps its load. `%scale` is promoted as usual.",
  }),
  guided("struct.ll", {
    title: "Struct",
    summary: "A slot for each field, then promotion",
    note: "`sroa` splits `%p` into a slot for each field, named by its offset. Only `p.4` is assigned twice, so only it gets a phi. With `sroa` off under Passes, `%p` stays in memory.",
  }),
  guided("regions.mlir", {
    title: "Regions",
    summary: "iter_args and results are phis in another form",
    note: "The `scf.if` gains a result, and the `scf.for` an iter_arg. At the end of Clean-up, compare “Lower to blocks” off and on: the same two merges become block arguments or phis.",
  }),
  guided("lost-copy.ll", {
    title: "Lost copy",
    summary: "Leaving SSA over a critical edge",
    note: "After promotion, `B2` returns the phi itself. A copy at the end of `B1` would overwrite that value on the way out too. In Leaving SSA, the back edge gets a block of its own for the copy.",
  }),
  guided("swap.ll", {
    title: "Swap",
    summary: "Leaving SSA when copies form a cycle",
    note: "After promotion, each phi in `B1` takes the other's value. Done in turn, the two copies would lose one of them. In Leaving SSA, see what the assembly does for the back edge.",
  }),
];
