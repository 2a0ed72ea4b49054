// Nothing needed depends on the first branch, so it goes with both arms.
// junk is used in the loop, but only to compute itself.
func f(n) {
  if n * n > 50 { junk ← 1 } else { junk ← 2 }
  sum ← 0
  while n > 0 {
    junk ← junk * 3
    sum ← sum + n
    n ← n - 1
  }
  return sum
}
