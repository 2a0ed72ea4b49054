// The product leaves both loops and the sum only the inner one. A division leaves only if it cannot trap.
// RUN: opt --mem2reg --licm --report
func f(n, a, d) {
  total ← 0
  while n > 0 {
    j ← 0
    while j < n {
      square ← a * a
      row ← square + n
      half ← a / 2
      share ← a / d
      total ← total + row + half + share
      j ← j + 1
    }
    n ← n - 1
  }
  return total
}
// check: square₀ ← a₀ * a
// nextln: half₀ ← a₀ / 2
// check: φ(
// check: row₀ ←
// check: φ(
// check: share₀ ←
