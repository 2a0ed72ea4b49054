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

// Only step is a parameter. The variables i and last may be read unwritten, which is undef and a warning.
// check: func main(step₀)
// check: i₀ ← φ(undef, i₁)
// check: last₁ ← φ(undef, last₀)
// check: may read i before
// check: may read last before

// The memory form has a slot for each variable, and declares the unknown function.
// check: %i = memref.alloca
// nextln: %step = memref.alloca
// nextln: %last = memref.alloca
// check: func.func private @probe(i64) -> i64
// check: merges are 2 minimal, 2 semi-pruned, 2 pruned
