// The first two ifs become one, and %fee
// sinks into it. The last stays apart: %log
// may be the same memory as %sales.
func.func @sell(%price: i64, %member: i1, %sales: memref<i64>, %log: memref<i64>) -> i64 {
  %ten = arith.constant 10 : i64
  %due = memref.alloca() : memref<i64>
  memref.store %price, %due[] : memref<i64>
  %fee = arith.divui %price, %ten : i64
  scf.if %member {
    %less = arith.subi %price, %fee : i64
    memref.store %less, %due[] : memref<i64>
  }
  %before = memref.load %sales[] : memref<i64>
  scf.if %member {
    %paid = memref.load %due[] : memref<i64>
    %after = arith.addi %before, %paid : i64
    memref.store %after, %sales[] : memref<i64>
  }
  memref.store %price, %log[] : memref<i64>
  scf.if %member {
    memref.store %ten, %log[] : memref<i64>
  }
  %total = memref.load %due[] : memref<i64>
  return %total : i64
}
