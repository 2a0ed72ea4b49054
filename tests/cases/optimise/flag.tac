// `-O` promotes, folds and shares.
// RUN: opt -O
// PASSES: O
// PRINTS: 42
func twice(a, b) {
  k ← 2
  k ← k - 2
  return a * b + b * a + k
}

func main() {
  print twice(3, 7)
}
// check: func twice
// nextln: entry
// nextln: t ← a₀ * b
// nextln: return t + t
