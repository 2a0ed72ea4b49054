// Values, merges and loads are numbered through scf regions. An unknown op's region may be isolated, and is left alone.
// RUN: opt --gvn
func.func @merges(%c: i1, %a: index, %b: index) -> (index, index, index, index) {
  %r:3 = scf.if %c -> (index, index, index) {
    %inner = arith.muli %a, %b : index
    scf.yield %inner, %inner, %a : index, index, index
  } else {
    scf.yield %b, %b, %a : index, index, index
  }
  %outer = arith.muli %a, %b : index
  %same = scf.for %i = %a to %b step %b iter_args(%k = %outer) -> index {
    scf.yield %k : index
  }
  "other.isolated"() ({
    %zero = arith.constant 0 : index
    %also = arith.constant 0 : index
    "other.use"(%zero, %also) : (index, index) -> ()
  }) : () -> ()
  return %r#0, %r#1, %r#2, %same : index, index, index, index
}

func.func @loads(%m: memref<2xi32>, %n: index, %x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  memref.store %x, %m[%c0] : memref<2xi32>
  memref.store %x, %m[%c1] : memref<2xi32>
  scf.for %i = %c0 to %n step %c1 {
    %fixed = memref.load %m[%c0] : memref<2xi32>
    %moving = memref.load %m[%c1] : memref<2xi32>
    %sum = arith.addi %fixed, %moving : i32
    memref.store %sum, %m[%c1] : memref<2xi32>
  }
  %total = memref.load %m[%c1] : memref<2xi32>
  return %total : i32
}
// check: "other.use"(%zero, %also)
// check: return %r#0, %r#0, %a, %outer
// check: %sum = arith.addi %x, %moving
// check: return %total
