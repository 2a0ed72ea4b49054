// RUN: compare original.mlir
// RUN: compare --entry=partial original.mlir
func.func @fib(%n: i64) -> i64 {
  return %n : i64
}

// A function of another type, and an entry that the candidate lacks, are errors and get no verdict.
// check: error: @fib has the type (i64) -> (i64) here
// check: exit status 1
// check: error: no function @partial is defined
// nextln: exit status 1
