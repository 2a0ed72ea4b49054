// RUN: opt
// RUN: opt --mem2reg
// PRINTS: 6
// PRINTS: 1
// PRINTS: -14
func gcd(a, b) {
  while b ≠ 0 {
    t = b; b ← a mod b; a := t
  }
  return a
}

func sign(n) {
  if n < 0 { s = -1 } else if n = 0 { s = 0 } else { s = 1 }
  return s
}

func main() {
  # The division is guarded, so it must not run.
  zero = 0
  safe = zero == 0 or 1 / zero > 2
  print(gcd(48, 18), safe)
  print (1 + 6) * 2 * sign(-5)
}

// The `or` branches round its division. The loop merges a and b but not t, and the else-if chain has one merge.
// check: if zero == 0 goto B2
// check: 1 / zero
// check: ==== opt --mem2reg
// check: a₁ ← φ(a₀, a₂)
// nextln: b₁ ← φ(b₀, b₂)
// not: φ
// check: s₃ ← φ(s₀, s₁, s₂)
