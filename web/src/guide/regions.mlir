func.func @sum_odd(%n: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %sum = memref.alloca() : memref<i32>
  memref.store %c0, %sum[] : memref<i32>
  scf.for %i = %c0 to %n step %c1 : i32 {
    %odd = arith.trunci %i : i32 to i1
    scf.if %odd {
      %old = memref.load %sum[] : memref<i32>
      %new = arith.addi %old, %i : i32
      memref.store %new, %sum[] : memref<i32>
    }
  }
  %all = memref.load %sum[] : memref<i32>
  return %all : i32
}
