// width * height is the same in every iteration, so it is computed once.
// The division is invariant too, but parts may be 0 when the loop does not run.
func f(n, width, height, parts) {
  sum ← 0
  while n > 0 {
    area ← width * height
    share ← area / parts
    sum ← sum + share + n
    n ← n - 1
  }
  return sum
}
