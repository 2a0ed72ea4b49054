// A bare list of statements takes the variables that it only reads.
// RUN: opt --mem2reg --report
// RUN: opt --emit=mlir
// RUN: explain --placement=minimal
top:
  i = i - (step - 1)
  if i > 0 && not i & 1 goto top
  if probe(i) goto out else goto skip
skip: last = i
out:
  return last
