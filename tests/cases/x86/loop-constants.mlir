// Wide constants and floats get a register before the outermost loop, and equal ones share it. Zero and
// immediates stay where they are, and so does a float in a loop with a call.
// RUN: asm --report
// RUN: asm --no-loop-constants

func.func @scramble(%cells: memref<8x8xi64>) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %eight = arith.constant 8 : index
  %wide = arith.constant 0x123456789abcdef : i64
  %small = arith.constant 77 : i64
  scf.for %i = %zero to %eight step %one {
    scf.for %j = %zero to %eight step %one {
      %old = memref.load %cells[%i, %j] : memref<8x8xi64>
      %product = arith.muli %old, %wide : i64
      %sum = arith.addi %product, %small : i64
      %new = arith.xori %sum, %wide : i64
      memref.store %new, %cells[%i, %j] : memref<8x8xi64>
    }
  }
  return
}

func.func @decay(%start: f64, %count: index) -> f64 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %factor = arith.constant 0.75 : f64
  %end = scf.for %i = %zero to %count step %one iter_args(%x = %start) -> f64 {
    %next = arith.mulf %x, %factor : f64
    scf.yield %next : f64
  }
  return %end : f64
}

func.func @with_call(%start: f64, %count: index) -> f64 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %factor = arith.constant 0.75 : f64
  %end = scf.for %i = %zero to %count step %one iter_args(%x = %start) -> f64 {
    %cosine = math.cos %x : f64
    %next = arith.mulf %cosine, %factor : f64
    scf.yield %next : f64
  }
  return %end : f64
}

// One movabsq stands before both loops, 77 stays an immediate, and only the loop with a call reads 0.75 itself.
// check: movabsq
// check: .L0_body1:
// not: movabsq
// check: $$77
// not: movabsq
// check: .LC1_0(%rip)
// check: .L1_body1:
// check: cos@PLT
// nextln: .LC2_0(%rip)
// check: 0.75 stays in the loop

// With the option off, the constants are loaded inside the loops.
// check: ==== asm --no-loop-constants
// not: movabsq
// check: .L0_body2:
// check: movabsq
// check: .L1_body1:
// nextln: .LC1_0(%rip)
