// The other files here are compared with this one.
// RUN: compare original.mlir
func.func @fib(%n: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c31 = arith.constant 31 : i32
  %a = memref.alloca() : memref<i32>
  %b = memref.alloca() : memref<i32>
  memref.store %c0, %a[] : memref<i32>
  memref.store %c1, %b[] : memref<i32>
  %trips = arith.andi %n, %c31 : i32
  scf.for %i = %c0 to %trips step %c1 : i32 {
    %x = memref.load %a[] : memref<i32>
    %y = memref.load %b[] : memref<i32>
    %sum = arith.addi %x, %y : i32
    memref.store %y, %a[] : memref<i32>
    memref.store %sum, %b[] : memref<i32>
  }
  %result = memref.load %a[] : memref<i32>
  return %result : i32
}

// The result is undefined unless %set holds, and the division is undefined for zero.
func.func @partial(%set: i1, %n: i8) -> i8 {
  %c100 = arith.constant 100 : i8
  %x = memref.alloca() : memref<i8>
  scf.if %set {
    %quotient = arith.divui %c100, %n : i8
    memref.store %quotient, %x[] : memref<i8>
  }
  %result = memref.load %x[] : memref<i8>
  return %result : i8
}

memref.global @calls : memref<i32> = dense<0>

func.func @effects(%cells: memref<?xi32>, %n: i32) {
  %c0 = arith.constant 0 : index
  %calls = memref.get_global @calls : memref<i32>
  memref.store %n, %cells[%c0] : memref<?xi32>
  memref.store %n, %calls[] : memref<i32>
  return
}

func.func @half(%x: f64) -> f64 {
  %two = arith.constant 2.0 : f64
  %result = arith.divf %x, %two : f64
  return %result : f64
}

// A program agrees with itself. A trial in which the original divides by zero is not counted.
// check: @fib: agree
// check: still has 2 stack slots
// check: @partial: agree
// nextln: In 1 more, the original has undefined behaviour
// check: @effects: agree
// check: @half: agree
// not: exit status
