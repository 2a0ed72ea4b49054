// Copies, commuted operands, identities and equal φs. A literal stays a literal.
// RUN: opt --passes=mem2reg,gvn --report
func f(a, b) {
  five ← 5
  c ← a
  p ← c * b
  if a < b {
    x ← 1
    y ← 1
    print a + 5
  } else {
    x ← p
    y ← b * a
  }
  print a + 5, x - y, b > a
  return (p + b) - b
}
// check: p₀ ← a₀ * b
// check: print a₀ + 5
// check: x₂ ← φ(x₀, p₀)
// nextln: print a₀ + 5
// nextln: print 0
// check: return p
// check: gvn: replaced c₀ by a₀: it is a copy
// check: gvn: replaced y₂ by x₂: the two get equal values on every path
