func distance(a, b) {
  if a < b {
    gap = b - a
  } else {
    gap = a - b
  }
  return gap
}
