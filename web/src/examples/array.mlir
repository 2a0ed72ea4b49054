// Every index is a constant, so sroa gives
// each element a slot that mem2reg can take.
// Compare the stages under the IR, or turn
// sroa off.
func.func @fibonacci(%n: index) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %pair = memref.alloca() : memref<2xi64>
  memref.store %zero, %pair[%c0] : memref<2xi64>
  memref.store %one, %pair[%c1] : memref<2xi64>
  scf.for %i = %c0 to %n step %c1 {
    %a = memref.load %pair[%c0] : memref<2xi64>
    %b = memref.load %pair[%c1] : memref<2xi64>
    %sum = arith.addi %a, %b : i64
    memref.store %b, %pair[%c0] : memref<2xi64>
    memref.store %sum, %pair[%c1] : memref<2xi64>
  }
  %f = memref.load %pair[%c0] : memref<2xi64>
  return %f : i64
}
