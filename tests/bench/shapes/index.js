import * as llvm from "./llvm.js";
import * as mlir from "./mlir.js";
import { blackboard } from "./tac.js";

/** Each generator, with a size that gives 60 to 300 kB. */
export const SHAPES = {
  functions: [mlir.functions, 16],
  "tiny-functions": [mlir.tinyFunctions, 1500],
  "straight-line": [mlir.straightLine, 1200],
  "huge-function": [mlir.oneHugeFunction, 70],
  "many-slots": [mlir.manySlots, 500],
  "deep-nest": [mlir.deepNest, 48],
  jumps: [mlir.jumps, 600],
  diamonds: [mlir.diamonds, 300],
  "huge-switch": [mlir.hugeSwitch, 500],
  "many-globals": [llvm.manyGlobals, 1500],
  "huge-table": [llvm.hugeTable, 4500],
  "big-metadata": [llvm.bigMetadata, 2000],
  "wide-struct": [llvm.wideStruct, 1200],
  "many-exits": [llvm.manyExits, 1200],
  tac: [blackboard, 800],
};
