// LLVM IR. Each shape grows in one direction with `size`.

import { Dice, range, repeat } from "./dice.js";

export const manyGlobals = (size) =>
  repeat(size, (index) => [
    `@text${index} = private constant [8 x i8] c"${String(index).padStart(7)}\\00"`,
    `@node${index} = global { ptr, ptr, i32 } { ptr @text${index}, ptr @node${(index + 1) % size}, i32 ${index} }`,
  ]);

/** One initialiser of `size` structs. */
export function hugeTable(size) {
  const rows = range(size).map((index) => `%row { i32 ${index}, ptr @table, double ${index}.5 }`);
  return `%row = type { i32, ptr, double }\n@table = constant [${size} x %row] [${rows.join(", ")}]\n`;
}

/** Each load has a node of its own, and each node refers to the next. */
export const bigMetadata = (size) => `define void @entry(ptr %p) {
${repeat(size, (index) => `  %v${index} = load volatile i32, ptr %p, !note !${index}`)}
  ret void
}
${repeat(size, (index) => `!${index} = distinct !{!"node ${index}", i32 ${index}, !${(index + 1) % size}}`)}
`;

/** One slot, with a field for each round of accesses. */
export const wideStruct = (size) => `%wide = type { ${range(size).fill("i64").join(", ")} }
define i64 @entry(i64 %sum0) {
  %slot = alloca %wide
${repeat(size, (index) => [
  `  %field${index} = getelementptr %wide, ptr %slot, i32 0, i32 ${index}`,
  `  store i64 %sum${index}, ptr %field${index}`,
  `  %read${index} = load i64, ptr %field${index}`,
  `  %sum${index + 1} = add i64 %read${index}, ${index}`,
])}
  ret i64 %sum${size}
}
`;

/** Early returns through one slot, which becomes a phi of `size` entries. */
export const manyExits = (size) => `declare i32 @step(i32)
define i32 @entry() {
  %result = alloca i32
  br label %try0
${repeat(size, (index) => [
  `try${index}:`,
  `  %status${index} = call i32 @step(i32 ${index})`,
  `  store i32 %status${index}, ptr %result`,
  `  %failed${index} = icmp slt i32 %status${index}, 0`,
  `  br i1 %failed${index}, label %done, label %try${index + 1}`,
])}
try${size}:
  br label %done
done:
  %last = load i32, ptr %result
  ret i32 %last
}
`;

/** A function of `count` variables in memory, which runs `blocks` from `%start` to `%done` and returns their sum. */
const withVariables = (count, blocks) => `declare i32 @next()
define i64 @entry(i64 %sum0) {
${repeat(count, (index) => [
  `  %slot${index} = alloca i64`,
  `  %first${index} = add i64 %sum0, ${index}`,
  `  store i64 %first${index}, ptr %slot${index}`,
])}
  br label %start
${blocks}
done:
${repeat(count, (index) => [
  `  %last${index} = load i64, ptr %slot${index}`,
  `  %sum${index + 1} = add i64 %sum${index}, %last${index}`,
])}
  ret i64 %sum${count}
}
`;

const assignment = (id, target, source) => [
  `  %old${id} = load i64, ptr %slot${source}`,
  `  %new${id} = mul i64 %old${id}, ${id + 2}`,
  `  store i64 %new${id}, ptr %slot${target}`,
];

/** A switch of `size` cases that each set a variable of their own, and then go to the block `after`. */
const switchOfVariables = (size, after) =>
  withVariables(
    size,
    `start:
  %code = call i32 @next()
  switch i32 %code, label %done [${repeat(size, (index) => `    i32 ${index}, label %case${index}`)}]
${repeat(size, (index) => [`case${index}:`, ...assignment(index, index, (7 * index + 1) % size), `  br label %${after}`])}`,
  );

export const wideMerge = (size) => switchOfVariables(size, "done");

export const dispatchLoop = (size) => switchOfVariables(size, "start");

/** `size` states that jump to each other at random, over a third as many variables. */
export function stateMachine(size) {
  const dice = new Dice();
  const count = Math.ceil(size / 3);
  const states = repeat(size, (index) => [
    `state${index}:`,
    ...assignment(index, dice.below(count), dice.below(count)),
    `  %jumps${index} = icmp slt i64 %new${index}, 0`,
    `  br i1 %jumps${index}, label %state${dice.below(size)}, label %state${index + 1}`,
  ]);
  return withVariables(count, `start:\n  br label %state0\n${states}\nstate${size}:\n  br label %done`);
}
