// RUN: opt
// Each line starts as an earlier one does, and means something else.

func.func @f(%a: i3, %b: i32, %m: memref<i32>, %p: !llvm.ptr, %q: !llvm.ptr<1>) -> i32 {
  %0 = arith.addi %a, %a : i3
  %1 = arith.addi %b, %b : i32
  %2 = arith.addi %b, %1 : i32 loc("f.c":1:2)
  %3 = arith.addi %2, %1 : i32 loc("f.c":3:4)
  %4 = arith.addi %3, %3 overflow<nsw> : i32
  %pair:2 = arith.mului_extended %4, %b : i32
  %5 = arith.subi %pair#1, %b : i32
  %6 = arith.subi %pair, %b : i32
  %7 = arith.subi %pair#1, %b : i32
  %8 = arith.constant 1
  %9 = arith.constant 1
    : i32
  %10 = llvm.inttoptr %b : i32 to !llvm.ptr
  %11 = llvm.inttoptr %b : i32 to !llvm.ptr
    <1>
  memref.store %5, %m[] : memref<i32>
  memref.store %6, %m[] : memref<i32>
  return %7 : i32
}

// check: arith.addi %a, %a : i3
// nextln: arith.addi %b, %b : i32
// check: overflow<nsw>
// check: %5 = arith.subi %pair#1
// nextln: %6 = arith.subi %pair#0
// check: arith.constant 1 : i64
// nextln: arith.constant 1 : i32
// check: i32 to !llvm.ptr<1>
