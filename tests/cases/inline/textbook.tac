// Each copy gets variables of its own, and a function with variables gets no φ for the two returns.
// RUN: opt --inline --report
func abs(x) {
  if x < 0 { return 0 - x }
  return x
}

func fact(n) {
  if n < 2 { return 1 }
  return n * fact(n - 1)
}

func f(x) {
  y ← abs(x)
  return abs(y - 5) + fact(x)
}
// check: func f(x)
// check: abs1_x ← x
// not: φ
// check: abs2_x ← y - 5
// check: fact(x)
