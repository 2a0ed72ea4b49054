// LLVM IR. Each shape grows in one direction with `size`.

import { range, repeat } from "./dice.js";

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
