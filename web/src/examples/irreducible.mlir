// The cycle has two ways in, so neither of
// its blocks dominates the other. Dominance
// frontiers do not mind: both get a merge.
func.func @climb(%from: i32, %skip: i1) -> i32 {
  %step = arith.constant 7 : i32
  %limit = arith.constant 100 : i32
  %x = memref.alloca() : memref<i32>
  memref.store %from, %x[] : memref<i32>
  cf.cond_br %skip, ^double, ^add
^add:
  %a = memref.load %x[] : memref<i32>
  %sum = arith.addi %a, %step : i32
  memref.store %sum, %x[] : memref<i32>
  cf.br ^double
^double:
  %b = memref.load %x[] : memref<i32>
  %twice = arith.addi %b, %b : i32
  memref.store %twice, %x[] : memref<i32>
  %more = arith.cmpi ult, %twice, %limit : i32
  cf.cond_br %more, ^add, ^done
^done:
  %result = memref.load %x[] : memref<i32>
  return %result : i32
}
