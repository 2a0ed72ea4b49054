// a * b, b * a and (a + 0) * b are one value, and so are the φs of low and least.
// a - b and b - a are two values.
func f(a, b) {
  area ← a * b
  if a < b {
    low ← a
    least ← a
    print b * a
  } else {
    low ← b
    least ← b
  }
  print a - b, b - a, low - least
  return (a + 0) * b
}
