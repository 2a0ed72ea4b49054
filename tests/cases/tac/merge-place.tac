// RUN: opt --mem2reg --report
// A merge is shown at the first statement of its block, whatever follows that.
func f(a) {
  x = 1
  if a { x = 2 }
  print x

  if x { a = 3 }
  if a
  { return 1 }
}

// check: a is promoted
// check: 9 |   if a
// nextln: it merges here, as a₂$()
// check: x is promoted
// check: 6 |   print x
// nextln: it merges here, as x₂$()
