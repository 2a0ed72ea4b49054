// RUN: opt --mem2reg

// Promoting %holder removes the store of %cell's address, which frees %cell.
func.func @held(%a: i32) -> i32 {
  %cell = memref.alloca() : memref<i32>
  %holder = memref.alloca() : memref<memref<i32>>
  memref.store %cell, %holder[] : memref<memref<i32>>
  %alias = memref.load %holder[] : memref<memref<i32>>
  memref.store %a, %alias[] : memref<i32>
  %r = memref.load %cell[] : memref<i32>
  return %r : i32
}

// Here it leaves a choice between two addresses, so both stay.
func.func @either(%c: i1, %a: i32) -> i32 {
  %x = memref.alloca() : memref<i32>
  %y = memref.alloca() : memref<i32>
  %which = memref.alloca() : memref<memref<i32>>
  memref.store %x, %which[] : memref<memref<i32>>
  scf.if %c {
    memref.store %y, %which[] : memref<memref<i32>>
  }
  %chosen = memref.load %which[] : memref<memref<i32>>
  memref.store %a, %chosen[] : memref<i32>
  %r = memref.load %x[] : memref<i32>
  return %r : i32
}

// A cast, a size query and copies do not let the address escape.
func.func @views(%in: memref<1xf32>, %out: memref<?xf32>) -> index {
  %zero = arith.constant 0 : index
  %cell = memref.alloca() : memref<1xf32>
  %view = memref.cast %cell : memref<1xf32> to memref<?xf32>
  memref.copy %in, %cell : memref<1xf32> to memref<1xf32>
  memref.copy %view, %out : memref<?xf32> to memref<?xf32>
  %size = memref.dim %view, %zero : memref<?xf32>
  return %size : index
}

// The unknown branch cannot pass %merged on, but %plain needs no passing.
func.func @unknown_branch(%a: i32, %b: i32) -> (i32, i32) {
  %merged = memref.alloca() : memref<i32>
  %plain = memref.alloca() : memref<i32>
  memref.store %a, %merged[] : memref<i32>
  memref.store %a, %plain[] : memref<i32>
  "other.fork"()[^write, ^join] : () -> ()
^write:
  memref.store %b, %merged[] : memref<i32>
  cf.br ^join
^join:
  %x = memref.load %merged[] : memref<i32>
  %y = memref.load %plain[] : memref<i32>
  return %x, %y : i32, i32
}

// Both slots of @held go. In @either only the slot of the address goes.
// check: @held
// nextln: return %a
// check: @either
// nextln: %x = memref.alloca
// nextln: %y = memref.alloca
// nextln: %which_1 = scf.if

// The slot behind the view goes. Across the unknown branch, only the slot that needs a merge stays.
// check: @views
// not: memref.alloca
// check: %size = arith.constant 1
// check: %merged = memref.alloca
// not: %plain
// check: return %x, %a
