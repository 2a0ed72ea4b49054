// %total escapes into @add, so mem2reg alone must keep it.
// Once the call is inlined, only loads and stores are left.
func.func private @add(%cell: memref<i64>, %amount: i64) {
  %old = memref.load %cell[] : memref<i64>
  %new = arith.addi %old, %amount : i64
  memref.store %new, %cell[] : memref<i64>
  return
}

func.func @sum_below(%n: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %total = memref.alloca() : memref<i64>
  memref.store %zero, %total[] : memref<i64>
  scf.for %i = %zero to %n step %one : i64 {
    func.call @add(%total, %i) : (memref<i64>, i64) -> ()
  }
  %result = memref.load %total[] : memref<i64>
  return %result : i64
}
