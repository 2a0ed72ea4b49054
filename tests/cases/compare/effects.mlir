// RUN: compare original.mlir
memref.global @calls : memref<i32> = dense<0>

func.func @effects(%cells: memref<?xi32>, %n: i32) {
  %c0 = arith.constant 0 : index
  memref.store %n, %cells[%c0] : memref<?xi32>
  return
}
