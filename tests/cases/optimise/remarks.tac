// The remarks of `-O` speak of the program's own variables, and of no op that stands behind them.
// RUN: opt -O --report
x ← 5
x ← x - 3
if x < 3 { print x }
// not: arith.
// not: printf
// check: adce: removed x₁: no effect
// not: arith.
// not: printf
