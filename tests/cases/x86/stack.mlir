// Allocas in loops. Without scopes and shared slots, these would need gigabytes of stack.
// PRINTS: scoped 499999500000
// PRINTS: repeated 499999500000
// PRINTS: kept 12
// PRINTS: aligned 1 1, sum 36

func.func private @touch(memref<?xi64>)

func.func @scoped(%trips: index, %size: index) -> i64 {
  %zero = index.constant 0
  %one = index.constant 1
  %none = arith.constant 0 : i64
  %total = scf.for %i = %zero to %trips step %one iter_args(%sum = %none) -> i64 {
    %read = memref.alloca_scope -> i64 {
      %cells = memref.alloca(%size) : memref<?xi64>
      %value = index.casts %i : index to i64
      memref.store %value, %cells[%one] : memref<?xi64>
      func.call @touch(%cells) : (memref<?xi64>) -> ()
      %back = memref.load %cells[%one] : memref<?xi64>
      memref.alloca_scope.return %back : i64
    }
    %next = arith.addi %sum, %read : i64
    scf.yield %next : i64
  }
  return %total : i64
}

// The address goes nowhere, so one slot serves all trips.
func.func @repeated(%trips: index, %at: index) -> i64 {
  %zero = index.constant 0
  %one = index.constant 1
  %none = arith.constant 0 : i64
  %total = scf.for %i = %zero to %trips step %one iter_args(%sum = %none) -> i64 {
    %cells = memref.alloca() : memref<500xi64>
    %value = index.casts %i : index to i64
    memref.store %value, %cells[%at] : memref<500xi64>
    %back = memref.load %cells[%at] : memref<500xi64>
    %next = arith.addi %sum, %back : i64
    scf.yield %next : i64
  }
  return %total : i64
}

// scf.while is no allocation scope, so each trip's cell outlives the trip: the last two hold 1 and 2.
func.func @kept(%trips: index) -> i64 {
  %zero = index.constant 0
  %one = index.constant 1
  %ten = arith.constant 10 : i64
  %first = memref.alloca() : memref<i64>
  %last:3 = scf.while (%older = %first, %old = %first, %i = %zero)
      : (memref<i64>, memref<i64>, index) -> (memref<i64>, memref<i64>, index) {
    %goes_on = index.cmp slt(%i, %trips)
    scf.condition(%goes_on) %older, %old, %i : memref<i64>, memref<i64>, index
  } do {
  ^trip(%older: memref<i64>, %old: memref<i64>, %i: index):
    %cell = memref.alloca() : memref<i64>
    %value = index.casts %i : index to i64
    memref.store %value, %cell[] : memref<i64>
    %next = index.add %i, %one
    scf.yield %old, %cell, %next : memref<i64>, memref<i64>, index
  }
  %tens = memref.load %last#0[] : memref<i64>
  %units = memref.load %last#1[] : memref<i64>
  %scaled = arith.muli %tens, %ten : i64
  %result = arith.addi %scaled, %units : i64
  return %result : i64
}

func.func private @report(memref<3xi8>, memref<?xi8>, i64, i64, i64, i64, i64, i64, i64, i64)

// Stack arguments go below the memory of a dynamic alloca, and come in above the frame.
func.func @aligned(%size: index, %a: i64, %b: i64, %c: i64, %d: i64, %e: i64, %f: i64, %g: i64, %h: i64) {
  %zero = index.constant 0
  %mark = arith.constant 42 : i8
  %fixed = memref.alloca() {alignment = 128} : memref<3xi8>
  %sized = memref.alloca(%size) {alignment = 64} : memref<?xi8>
  memref.store %mark, %sized[%zero] : memref<?xi8>
  call @report(%fixed, %sized, %a, %b, %c, %d, %e, %f, %g, %h)
    : (memref<3xi8>, memref<?xi8>, i64, i64, i64, i64, i64, i64, i64, i64) -> ()
  return
}
