// Where no versions interfere, the variables come back as they were written.
// RUN: opt --passes=mem2reg,out-of-ssa
func f(n) {
  sum ← 0
  while n > 0 {
    if n % 2 { sum ← sum + n * n }
    n ← n - 1
  }
  return sum
}
// check: func f(n)
// check: sum ← sum + n * n
// check: n ← n - 1
