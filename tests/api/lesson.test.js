import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, explain, init, Lesson } from "phiground";
import { guided, guidedIds } from "./examples.js";

await init();

const column = ({ blocks }, field) => Object.fromEntries(blocks.map((block) => [block.name, block[field]]));

function framesOf(lesson, notation = lesson.outline().notations[0]) {
  return Array.from({ length: lesson.outline().steps }, (_, step) => lesson.frame(step, notation));
}

test("explain gives dominators, frontiers, merges and back edges", () => {
  const { ok, placement, functions } = explain(guided("loop"));
  assert.deepEqual([ok, placement, functions.length], [true, "pruned", 1]);
  const [facts] = functions;
  assert.deepEqual(column(facts, "idom"), { B0: null, B1: "B0", B2: "B1", B3: "B1" });
  assert.deepEqual(column(facts, "frontier"), { B0: [], B1: ["B1"], B2: ["B1"], B3: [] });
  assert.deepEqual(column(facts, "phis"), { B0: [], B1: ["sum", "i"], B2: [], B3: [] });
  assert.deepEqual(column(facts, "backEdges"), { B0: [], B1: [], B2: ["B1"], B3: [] });
});

test("each placement makes the merges that the counts and the guide's notes promise", () => {
  const published = {
    appel: [4, 4, 4],
    "cooper-torczon": [13, 11, 7],
    cytron: [14, 14, 10],
    irreducible: [2, 2, 2],
    "ssa-book": [9, 6, 5],
  };
  for (const [id, counts] of Object.entries(published)) {
    const all = ["minimal", "semi-pruned", "pruned"].map(
      (placement) => explain(guided(id), { placement }).functions[0],
    );
    assert.deepEqual(
      all.map(({ blocks }) => blocks.flatMap(({ phis }) => phis).length),
      counts,
      id,
    );
    assert.deepEqual(Object.values(all[0].merges), counts, id);
  }
});

test("places count UTF-16 units", () => {
  const text = "// φ 😀\nB0: x ← 1\nB1: return x";
  const { place } = explain(text).functions[0].blocks[1];
  assert.equal(text.slice(place.from, place.to), "B1: return x");
});

test("bad IR is a result of both, and bad options are an exception", () => {
  const { ok, diagnostics, functions } = explain("goto nowhere");
  assert.deepEqual([ok, functions, diagnostics[0].line], [false, [], 1]);
  const lesson = new Lesson("goto nowhere");
  assert.deepEqual(lesson.diagnostics(), diagnostics);
  assert.deepEqual([lesson.outline(), lesson.frame(0, "phis"), lesson.whyMerge(0, 0)], [null, null, null]);
  assert.throws(() => explain("x = 1", { placement: "maximal" }));
});

test("a lesson has the seven phases, and ends with the promoted function", () => {
  const lesson = new Lesson(guided("loop"));
  assert.deepEqual(
    lesson.outline().phases.map(({ phase }) => phase),
    ["slots", "dominators", "frontiers", "placement", "renaming", "cleanup", "leaving"],
  );
  const promoted = compile(guided("loop"))
    .ir.split("\n")
    .filter((line) => line.startsWith("  "));
  const last = lesson.frame(1e6, "textbook");
  assert.deepEqual(
    last.code.flat().map(({ text }) => `  ${text}`),
    promoted,
  );
  assert.deepEqual(last.copies, ["sum₁ ← sum₂", "i₁ ← i₂"]);
});

test("following one slot shows its worklist and its stack alone", () => {
  const frames = framesOf(new Lesson(guided("loop"), { slot: "i" }));
  const changes = (list) => list.filter((each, at) => each !== list[at - 1]);
  assert.deepEqual(changes(frames.map(({ worklist }) => worklist.join())), ["", "B0,B2", "B2", "", "B1", ""]);
  assert.deepEqual(
    frames.flatMap(({ stacks }) =>
      stacks.filter(({ isChanged }) => isChanged).map(({ slot, values }) => `${slot}: ${values}`),
    ),
    ["i: i₀", "i: i₀,i₁", "i: i₀,i₁,i₂", "i: i₀,i₁", "i: i₀", "i: "],
  );
  assert.ok(
    frames.some(({ text }) => text.endsWith("Its frontier is `B1`, where `i` has been dealt with already.")),
  );
  assert.ok(frames.some(({ text }) => text.startsWith("No φ is trivial or dead")));
});

test("the answers agree with the facts, for every block and slot", () => {
  const lesson = new Lesson(guided("cytron"));
  const { blocks, slots } = lesson.outline().function;
  for (const [at, { frontier, phis }] of blocks.entries()) {
    const names = (list, holds) => list.filter((_, other) => holds(other)).map(({ name }) => name);
    assert.deepEqual(
      names(blocks, (member) => lesson.whyFrontier(at, member).holds),
      frontier,
    );
    assert.deepEqual(
      names(slots, (slot) => lesson.whyMerge(at, slot).holds),
      phis,
    );
  }
  assert.equal(lesson.whyMerge(blocks.length, 0), null);
});

test("a frame's sidebar has the panels of its phase", () => {
  const lesson = new Lesson(guided("loop"));
  const sidebars = lesson.outline().phases.map(({ step }) => lesson.frame(step, "textbook").sidebar);
  assert.deepEqual(
    sidebars.map(({ title, panels }) => `${title}: ${panels.map(({ kind }) => kind)}`),
    [
      "Slots: checklist",
      "Blocks: table",
      "Blocks: table",
      "Worklist: worklist,table",
      "Stacks: stacks,note",
      "Merges placed: table",
      "Copies: note",
    ],
  );
  assert.deepEqual(
    sidebars[1].panels[0].rows.map(({ cells }) => cells[0]),
    [[], null, null, null],
  );
});

test("an overview has the code at either end, and an inspection lists the merges first", () => {
  const lesson = new Lesson(guided("loop"));
  assert.deepEqual(lesson.overview("before", "phis").code, lesson.frame(0, "phis").code);
  assert.deepEqual(lesson.overview("after", "phis").code, lesson.frame(1e6, "phis").code);
  const { title, answers } = lesson.inspect(1);
  assert.deepEqual([title, answers.map(({ holds }) => holds)], ["Merges in B1", [true, true, false]]);
  assert.equal(lesson.inspect(4), null);
});

test("of a pipeline, a lesson runs only the passes before its own", () => {
  const slots = (pipeline) => new Lesson(guided("struct"), { pipeline }).outline().function.slots;
  const hasField = (pipeline) => slots(pipeline).some(({ name }) => name === "p.4");
  assert.deepEqual([hasField(["sroa", "mem2reg"]), hasField(["mem2reg", "sroa"])], [true, false]);
  assert.equal(new Lesson(guided("regions"), { lowered: true }).outline().isStructured, false);
});

test("lowering turns what regions carry into merges of blocks", () => {
  const structured = new Lesson(guided("regions")).outline();
  assert.deepEqual(structured.function.carriers.map(({ op }) => op).toSorted(), ["scf.for", "scf.if"]);
  const lowered = new Lesson(guided("regions"), { passes: ["convert-scf-to-cf"] }).outline();
  assert.deepEqual([structured.isStructured, lowered.isStructured], [true, false]);
  assert.deepEqual(
    lowered.function.blocks.flatMap(({ phis }) => phis),
    ["sum", "sum"],
  );
});

for (const id of guidedIds) {
  test(`each step of ${id} has words, and code that fits the extents`, () => {
    const lesson = new Lesson(guided(id), { placement: "minimal" });
    for (const notation of lesson.outline().notations) {
      const extents = lesson.extents(notation);
      for (const { step, text, code } of framesOf(lesson, notation)) {
        assert.match(text, /\.$/);
        const fits = (lines, block) =>
          lines.length <= extents[block].lines &&
          lines.every((line) => line.text.length <= extents[block].columns);
        assert.ok(code.every(fits), `step ${step} in ${notation}`);
      }
    }
    lesson.free();
  });
}

test("a function that is too large is refused alone", () => {
  const text = `func large(x) {\n${"if x { x = 1 }\n".repeat(1500)}}\nfunc small(y) { return y }`;
  const { ok, functions, refused } = explain(text);
  assert.deepEqual([ok, functions.map(({ name }) => name)], [true, ["small"]]);
  assert.equal(refused[0].name, "large");
  assert.match(refused[0].error.message, /limit of 2,000 blocks/);

  const lesson = new Lesson(text);
  assert.equal(lesson.outline().function.name, "small");
  assert.equal(lesson.outline().refused[0].name, "large");
  lesson.free();
});
