// Regions have no blocks to merge in. The
// loop gains iter_args, and the if a result.
// Turn on convert-scf-to-cf to see the same
// merges as block arguments.
func.func @sum_positive(%data: memref<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %size = memref.dim %data, %c0 : memref<?xi32>
  %sum = memref.alloca() : memref<i32>
  memref.store %zero, %sum[] : memref<i32>
  scf.for %i = %c0 to %size step %c1 {
    %x = memref.load %data[%i] : memref<?xi32>
    %keep = arith.cmpi sgt, %x, %zero : i32
    scf.if %keep {
      %old = memref.load %sum[] : memref<i32>
      %new = arith.addi %old, %x : i32
      memref.store %new, %sum[] : memref<i32>
    }
  }
  %result = memref.load %sum[] : memref<i32>
  return %result : i32
}
