// The swap: the φs of a and b read each other, so their copies need a temporary.
// The lost copy: i₁ is needed after the loop, so the back edge needs a block of its own.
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
