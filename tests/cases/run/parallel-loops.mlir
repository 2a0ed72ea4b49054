// A parallel loop runs its body once for each tuple of counters, whether or not it reduces anything.
// The three loops add 1, 10 and 100 to each of six cells.
// PRINTS: 666
func.func @entry() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c6 = arith.constant 6 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %ten = arith.constant 10 : i64
  %hundred = arith.constant 100 : i64
  %grid = memref.alloca() : memref<2x3xi64>
  %row = memref.collapse_shape %grid [[0, 1]] : memref<2x3xi64> into memref<6xi64>
  scf.parallel (%i, %j) = (%c0, %c0) to (%c2, %c3) step (%c1, %c1) {
    memref.store %one, %grid[%i, %j] : memref<2x3xi64>
  }
  scf.parallel (%k) = (%c0) to (%c6) step (%c1) {
    %old = memref.load %row[%k] : memref<6xi64>
    %new = arith.addi %old, %ten : i64
    memref.store %new, %row[%k] : memref<6xi64>
  }
  scf.forall (%i, %j) in (2, 3) {
    %old = memref.load %grid[%i, %j] : memref<2x3xi64>
    %new = arith.addi %old, %hundred : i64
    memref.store %new, %grid[%i, %j] : memref<2x3xi64>
  }
  %total = scf.parallel (%i, %j) = (%c0, %c0) to (%c2, %c3) step (%c1, %c1) init (%zero) -> i64 {
    %cell = memref.load %grid[%i, %j] : memref<2x3xi64>
    scf.reduce(%cell : i64) {
    ^bb0(%a: i64, %b: i64):
      %sum = arith.addi %a, %b : i64
      scf.reduce.return %sum : i64
    }
  }
  return %total : i64
}
