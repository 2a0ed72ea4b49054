import assert from "node:assert/strict";
import { test } from "node:test";
import { compile, init } from "phiground";
import { example, exampleIds } from "./examples.js";

await init();

/** The entries of a flat array, each with the text that it covers. */
function entries(array, width, text) {
  return Array.from({ length: array.length / width }, (_, index) => {
    const [from, to, id] = array.subarray(index * width, (index + 1) * width);
    return { from, to, id, text: text.slice(from, to) };
  });
}

function readMaps(input) {
  const { ir, asm, maps } = compile(input);
  const read = ({ ops, values, changed }, text) => ({
    length: text.length,
    ops: entries(ops, 3, text),
    values: entries(values, 3, text),
    changed: entries(changed, 2, text),
  });
  return { input: read(maps.input, input), ir: read(maps.ir, ir), asm: read(maps.asm, asm) };
}

const textsWithId = (list, id) => list.filter((entry) => entry.id === id).map(({ text }) => text);

// The comment moves every offset in bytes away from the same offset in UTF-16 units.
const diamond = readMaps(`// φ 😀\n${example("diamond")}`);

test("an op has the same id in all three texts", () => {
  const { id } = diamond.input.ops.find(({ text }) => text.startsWith("%up = "));
  assert.deepEqual(textsWithId(diamond.ir.ops, id), ["%up = arith.subi %b, %a : i32"]);
  assert.match(textsWithId(diamond.asm.ops, id).join("\n"), /subl/);
});

test("a promoted load has the id of the value that replaced it", () => {
  const { id } = diamond.input.values.find(({ text }) => text === "%result");
  assert.deepEqual(textsWithId(diamond.ir.values, id), ["%gap_1", "%gap_1"]);
});

test("the input marks what was removed, and the IR what was added", () => {
  const removed = diamond.input.changed.map(({ text }) => text.match(/memref\.(\w+)/)[1]);
  assert.deepEqual(removed, ["alloca", "store", "store", "load"]);
  assert.ok(diamond.ir.changed.some(({ text }) => text.includes("%gap_1")));
});

for (const id of exampleIds) {
  test(`the maps of the ${id} example are sorted, disjoint and within their texts`, () => {
    for (const [pane, { length, ops, values }] of Object.entries(readMaps(example(id)))) {
      for (const list of [ops, values]) {
        const edges = [...list.flatMap(({ from, to }) => [from, to]), length];
        assert.deepEqual(
          edges,
          edges.toSorted((a, b) => a - b),
          pane,
        );
      }
    }
  });
}

test("the debug map gives the place in the C of each op, and the variable of each slot", () => {
  const input = example("from-c");
  assert.deepEqual(compile(input).maps.debug, { files: [], ops: new Uint32Array(), variables: [] });

  const { maps, verifier } = compile(input, { debugMap: true });
  const { files, ops, variables } = maps.debug;
  const remainder = entries(maps.input.ops, 3, input).find(({ text }) => text.includes("srem"));
  const at = ops.findIndex((id, index) => index % 4 === 0 && id === remainder.id);
  assert.deepEqual([files[ops[at + 1]], ops[at + 2], ops[at + 3]], ["main.c", 4, 6]);

  const slotOf = (value) => verifier.slots.find((slot) => slot.value === value).name;
  assert.deepEqual(
    variables.slice(0, 3).map(({ name, line, value }) => [name, line, slotOf(value)]),
    [
      ["a", 8, "%a.addr"],
      ["b", 8, "%b.addr"],
      ["rest", 11, "%rest"],
    ],
  );
});
