// mode would change only if it were not 3, so it never does.
// Finding that takes optimism: assume it, and look for evidence against.
func f(n) {
  x ← 5
  mode ← x - 2
  sum ← 0
  while n > 0 {
    if mode ≠ 3 {
      mode ← mode + n
    }
    sum ← sum + mode * 2
    n ← n - 1
  }
  return sum
}
