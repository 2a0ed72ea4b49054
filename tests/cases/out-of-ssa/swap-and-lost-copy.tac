// The copies of the back edge get a block of their own, and their cycle a temporary.
// RUN: opt --out-of-ssa --report
func f(n) {
B0: a₀ ← 1
    b₀ ← 2
    i₀ ← 0
B1: a₁ ← φ(a₀, b₁)
    b₁ ← φ(b₀, a₁)
    i₁ ← φ(i₀, i₂)
    i₂ ← i₁ + 1
    if i₂ < n goto B1
    return i₁ + a₁ * 100
}
// check: t ← a₁$()
// nextln: a₁ ← b₁$()
// nextln: b₁ ← t
// nextln: i₁ ← i₂$()
// check: return i₁ + a₁ * 100
