// With one block there is nothing to merge:
// each load becomes the value last stored.
func.func @poly(%x: i32, %k: i32) -> i32 {
  %acc = memref.alloca() : memref<i32>
  memref.store %x, %acc[] : memref<i32>
  %a = memref.load %acc[] : memref<i32>
  %square = arith.muli %a, %a : i32
  memref.store %square, %acc[] : memref<i32>
  %b = memref.load %acc[] : memref<i32>
  %sum = arith.addi %b, %k : i32
  memref.store %sum, %acc[] : memref<i32>
  %result = memref.load %acc[] : memref<i32>
  return %result : i32
}
