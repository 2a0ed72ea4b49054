// How the listing reads: a leaf has no frame, a loop is rotated, comparisons, immediates, addresses and loads
// fold, and labels come from the blocks. Without passes, the loads and stores show.
// RUN: asm
// RUN: asm --syntax=intel
// RUN: asm --passes=

func.func @sum_of_large(%items: memref<?xi32>) -> i32 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %none = arith.constant 0 : i32
  %limit = arith.constant 100 : i32
  %sum = memref.alloca() : memref<i32>
  %count = memref.dim %items, %zero : memref<?xi32>
  memref.store %none, %sum[] : memref<i32>
  cf.br ^test(%zero : index)
^test(%i: index):
  %more = arith.cmpi slt, %i, %count : index
  cf.cond_br %more, ^body, ^done
^body:
  %item = memref.load %items[%i] : memref<?xi32>
  %is_large = arith.cmpi sgt, %item, %limit : i32
  cf.cond_br %is_large, ^add, ^next
^add:
  %old = memref.load %sum[] : memref<i32>
  %new = arith.addi %old, %item : i32
  memref.store %new, %sum[] : memref<i32>
  cf.br ^next
^next:
  %following = arith.addi %i, %one : index
  cf.br ^test(%following : index)
^done:
  %result = memref.load %sum[] : memref<i32>
  return %result : i32
}

// The promoted function never touches the stack, and its loop tests at the bottom.
// not: %rsp
// check: .L0_body:
// nextln: (%rdi,%$(=\w+),4)
// nextln: $$100
// not: %rsp
// check: jl$(=\s+).L0_body
// not: %rsp
// check: .intel_syntax noprefix
// check: dword ptr [rdi + $(=\w+)*4]

// Without passes, the sum is added in memory.
// check: ==== asm --passes=
// check: addl$(=\s+%\w+), -8(%rsp)
