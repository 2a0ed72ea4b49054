// A constant decides a branch, and the other side's assignment then does not reach the φ.
// RUN: opt --passes=mem2reg,sccp --report
func f(n) {
  x ← 5
  x ← x - 3
  if x < 3 {
    y ← x * 2
  } else {
    y ← n
  }
  i ← 0
  while i < n {
    i ← i + y
  }
  return i + n * 0
}
// check: x₁ ← 2
// check: if 1 ≠ 0 goto
// check: y₂ ← 4
// check: i₂ ← i₁ + 4
// check: sccp: folded x₁ to 2: its operands are 5 and 3
// check: sccp: this branch always goes to
// check: sccp: did not fold i₁: 0 and 4 meet in it
