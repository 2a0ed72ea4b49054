// Where nothing runs, a store may come before its value. A nested region must still not see that value.
// RUN: opt --mem2reg
func.func @f(%c: i1, %k: i32) {
  %s = memref.alloca() : memref<i32>
  return
^dead:
  memref.store %v, %s[] : memref<i32>
  scf.if %c {
    %w = memref.load %s[] : memref<i32>
    "my.use"(%w) : (i32) -> ()
  }
  %v = arith.addi %k, %k : i32
  return
}

// check: %s_1 = ub.poison
// check: "my.use"(%s_1)
