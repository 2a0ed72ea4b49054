// RUN: opt --mem2reg --report

// An llvm branch can pass an i64, but not an index. %local needs no merge.
func.func @mixed(%c: i1, %i: index, %n: i64) -> (index, i64, index) {
  %merged = memref.alloca() : memref<index>
  %plain = memref.alloca() : memref<i64>
  %local = memref.alloca() : memref<index>
  memref.store %i, %local[] : memref<index>
  llvm.cond_br %c, ^then, ^end
^then:
  memref.store %i, %merged[] : memref<index>
  memref.store %n, %plain[] : memref<i64>
  cf.br ^end
^end:
  %0 = memref.load %merged[] : memref<index>
  %1 = memref.load %plain[] : memref<i64>
  %2 = memref.load %local[] : memref<index>
  return %0, %1, %2 : index, i64, index
}

// check: %merged is kept: it needs a merge after llvm.cond_br, which cannot pass index
// check: %plain is promoted
// sameln: with 1 merge
// check: %local is promoted
// sameln: with no merge
