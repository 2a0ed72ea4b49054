// PASSES: remove-dead-values
// PRINTS: 45
// What is left of each list moves up, and still means the same.

func.func private @sums(%scale: i64, %n: i64) -> (i64, i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %r:2 = scf.for %i = %zero to %n step %one iter_args(%scaled = %zero, %plain = %zero) -> (i64, i64) : i64 {
    %term = arith.muli %i, %scale : i64
    %more = arith.addi %scaled, %term : i64
    %next = arith.addi %plain, %i : i64
    scf.yield %more, %next : i64, i64
  }
  return %r#0, %r#1 : i64, i64
}

func.func @entry() -> i64 {
  %three = arith.constant 3 : i64
  %ten = arith.constant 10 : i64
  %scaled, %plain = call @sums(%three, %ten) : (i64, i64) -> (i64, i64)
  return %plain : i64
}
