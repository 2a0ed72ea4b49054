// RUN: run --entry=rotate
// RUN: run --entry=rotate --convert-scf-to-cf
// RUN: run --entry=grid
// RUN: run --entry=grid --convert-scf-to-cf
// RUN: run --entry=views
// RUN: run --entry=scope
// RUN: run --entry=stand_still --arg=0
// RUN: run --entry=lanes
// RUN: run --entry=powers
func.func @rotate() -> (index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %r:3 = scf.for %i = %c0 to %c5 step %c1 iter_args(%a = %c1, %b = %c5, %last = %c0) -> (index, index, index) {
    scf.yield %b, %a, %i : index, index, index
  }
  return %r#0, %r#1, %r#2 : index, index, index
}

// The digits show the order of the iterations.
func.func @grid() -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c10 = arith.constant 10 : index
  %digits = scf.parallel (%i, %j) = (%c1, %c0) to (%c3, %c3) step (%c1, %c1) init (%c0) -> index {
    %row = arith.muli %i, %c3 : index
    %cell = arith.addi %row, %j : index
    scf.reduce(%cell : index) {
    ^bb0(%so_far: index, %digit: index):
      %shifted = arith.muli %so_far, %c10 : index
      %longer = arith.addi %shifted, %digit : index
      scf.reduce.return %longer : index
    }
  }
  return %digits : index
}

memref.global constant @table : memref<3x4xi32> = dense<[[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]>

func.func @views() -> (memref<2x2xi32>, index, memref<12xi32>) {
  %table = memref.get_global @table : memref<3x4xi32>
  %part = memref.subview %table[1, 1] [2, 2] [1, 2] : memref<3x4xi32> to memref<2x2xi32, strided<[4, 2], offset: 5>>
  %flipped = memref.transpose %part (i, j) -> (j, i)
    : memref<2x2xi32, strided<[4, 2], offset: 5>> to memref<2x2xi32, strided<[2, 4], offset: 5>>
  %copy = memref.alloc() : memref<2x2xi32>
  memref.copy %flipped, %copy : memref<2x2xi32, strided<[2, 4], offset: 5>> to memref<2x2xi32>
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %part
    : memref<2x2xi32, strided<[4, 2], offset: 5>> -> memref<i32>, index, index, index, index, index
  %flat = memref.reinterpret_cast %base to offset: [0], sizes: [12], strides: [1] : memref<i32> to memref<12xi32>
  return %copy, %offset, %flat : memref<2x2xi32>, index, memref<12xi32>
}

func.func @scope() -> i32 {
  %escaped = memref.alloca_scope -> memref<i32> {
    %x = memref.alloca() : memref<i32>
    memref.alloca_scope.return %x : memref<i32>
  }
  %v = memref.load %escaped[] : memref<i32>
  return %v : i32
}

func.func @stand_still(%step: index) {
  %c0 = arith.constant 0 : index
  %c5 = arith.constant 5 : index
  scf.for %i = %c0 to %c5 step %step {
  }
  return
}

func.func @lanes() -> (vector<3xi1>, vector<3xi8>) {
  %a = arith.constant dense<[1, -2, 3]> : vector<3xi8>
  %b = arith.constant dense<2> : vector<3xi8>
  %less = arith.cmpi slt, %a, %b : vector<3xi8>
  %least = arith.select %less, %a, %b : vector<3xi1>, vector<3xi8>
  return %less, %least : vector<3xi1>, vector<3xi8>
}

func.func @powers() -> vector<3xf64> {
  %bases = arith.constant dense<[1.0, 2.0, 3.0]> : vector<3xf64>
  %two = arith.constant 2 : i32
  %squares = llvm.intr.powi(%bases, %two) : (vector<3xf64>, i32) -> vector<3xf64>
  return %squares : vector<3xf64>
}

// Carried values move in parallel, and parallel loops run in row order, before and after lowering.
// check: --entry=rotate
// nextln: 5
// nextln: 1
// nextln: 4
// nextln: --convert-scf-to-cf
// nextln: 5
// nextln: 1
// nextln: 4
// check: --entry=grid
// nextln: 345678
// nextln: --convert-scf-to-cf
// nextln: 345678

// Views compose, a scope frees its slots, a step must be positive, and vector ops work lane by lane.
// check: [[5, 9], [7, 11]]
// check: after its function or scope has returned
// check: the step of this loop is not positive
// check: [1, -2, 2]
// check: [1.0, 4.0, 9.0]
