// RUN: compare original.mlir
// RUN: compare --entry=partial original.mlir
func.func @fib(%n: i64) -> i64 {
  return %n : i64
}
