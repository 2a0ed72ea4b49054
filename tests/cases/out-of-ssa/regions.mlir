// A loop that passes its own carried values on reads both before it writes either. No slot can hold a tensor.
// RUN: opt --out-of-ssa
func.func @f(%n: index, %a: i64, %b: i64, %t: tensor<2xi64>) -> i64 {
  %r:3 = scf.for %i = %n to %n step %n iter_args(%x = %a, %kept = %t, %y = %b) -> (i64, tensor<2xi64>, i64) {
    scf.yield %y, %kept, %x : i64, tensor<2xi64>, i64
  }
  return %r#2 : i64
}
// check: iter_args(%kept = %t)
// nextln: %x = memref.load %x.slot
// nextln: %y = memref.load %y.slot
// nextln: memref.store %y, %x.slot
// nextln: memref.store %x, %y.slot
