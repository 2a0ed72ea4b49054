// RUN: compare original.mlir
memref.global @calls : memref<i32> = dense<0>

func.func @effects(%cells: memref<?xi32>, %n: i32) {
  %c0 = arith.constant 0 : index
  memref.store %n, %cells[%c0] : memref<?xi32>
  return
}

// A candidate that forgets to write a global differs, although it returns nothing.
// check: @effects: differ
// nextln: leaves 1 in @calls, and the candidate leaves 0 in @calls
// nextln: exit status 3
