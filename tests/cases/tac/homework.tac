// A function with a φ is in SSA form: its variables are values. These two swap on each round.
// RUN: opt
// PRINTS: 2
// PRINTS: 1
func main() {
B0:
  a₀ ← 1
  b_0 ← 2
B1:
  a₁ ← φ(a₀, b₁)
  b₁ ← phi(B1: a₁, B0: b₀)
  n₁ ← φ(0, n₂)
  n₂ ← n₁ + 1
  if n₂ < 4 goto B1
  print a₁, b₁
}

// The name b_0 means b₀, and a phi with labels prints its operands in the order of the predecessors.
// check: b₀ ← 2
// check: a₁ ← φ(a₀, b₁)
// nextln: b₁ ← φ(b₀, a₁)
