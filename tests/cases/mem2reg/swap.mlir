// One merge feeds the other, and must do so with its old value. The result is the tenth Fibonacci number.
// PRINTS: 55

func.func @entry() -> i64 {
  %first = arith.constant 0 : index
  %second = arith.constant 1 : index
  %ten = arith.constant 10 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %pair = memref.alloca() : memref<2xi64>
  memref.store %zero, %pair[%first] : memref<2xi64>
  memref.store %one, %pair[%second] : memref<2xi64>
  scf.for %i = %first to %ten step %second {
    %a = memref.load %pair[%first] : memref<2xi64>
    %b = memref.load %pair[%second] : memref<2xi64>
    %sum = arith.addi %a, %b : i64
    memref.store %b, %pair[%first] : memref<2xi64>
    memref.store %sum, %pair[%second] : memref<2xi64>
  }
  %r = memref.load %pair[%first] : memref<2xi64>
  return %r : i64
}
