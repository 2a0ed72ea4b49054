// Functions of one name, in nested modules, pair up in order.
// RUN: compare same-names.mlir

module @first {
  func.func @digit() -> i64 { %d = arith.constant 1 : i64  return %d : i64 }
}
module @second {
  func.func @digit() -> i64 { %d = arith.constant 2 : i64  return %d : i64 }
}

// Both pairs agree. Pairing either function with its namesake in the other module would give 1 against 2.
// check: @digit: agree
// check: @digit: agree
// not: exit status
