func triangle(n₀) {
B0: sum₀ ← 0
    i₀ ← 1
B1: sum₁ ← φ(sum₀, sum₂)
    i₁ ← φ(i₀, i₂)
    if i₁ > n₀ goto B3
B2: sum₂ ← sum₁ + i₁
    i₂ ← i₁ + 1
    goto B1
B3: return sum₁
}
