// Two stores reach one load, so ^join gains
// an argument: MLIR's way to write a phi.
func.func @distance(%a: i32, %b: i32) -> i32 {
  %gap = memref.alloca() : memref<i32>
  %less = arith.cmpi slt, %a, %b : i32
  cf.cond_br %less, ^below, ^above
^below:
  %up = arith.subi %b, %a : i32
  memref.store %up, %gap[] : memref<i32>
  cf.br ^join
^above:
  %down = arith.subi %a, %b : i32
  memref.store %down, %gap[] : memref<i32>
  cf.br ^join
^join:
  %result = memref.load %gap[] : memref<i32>
  return %result : i32
}
