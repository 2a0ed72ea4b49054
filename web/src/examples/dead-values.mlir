// No caller needs the second result. With it
// go %squares, its place in the loop, and
// the argument %weight.
func.func private @sums(%n: i64, %weight: i64) -> (i64, i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %plain, %weighted = scf.for %i = %zero to %n step %one
      iter_args(%sum = %zero, %squares = %zero) -> (i64, i64) : i64 {
    %next_sum = arith.addi %sum, %i : i64
    %square = arith.muli %i, %i : i64
    %term = arith.muli %square, %weight : i64
    %next_squares = arith.addi %squares, %term : i64
    scf.yield %next_sum, %next_squares : i64, i64
  }
  return %plain, %weighted : i64, i64
}

// A public function keeps its signature.
func.func @triangle(%n: i64, %weight: i64) -> i64 {
  %total, %ignored = call @sums(%n, %weight) : (i64, i64) -> (i64, i64)
  return %total : i64
}
