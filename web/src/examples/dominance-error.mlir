// Invalid on purpose: a path reaches ^join
// without defining %negated. To repair it,
// give ^join an argument, and pass %negated
// on one edge and %x on the other.
func.func @magnitude(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %below = arith.cmpi slt, %x, %zero : i32
  cf.cond_br %below, ^negate, ^keep
^negate:
  %negated = arith.subi %zero, %x : i32
  cf.br ^join
^keep:
  cf.br ^join
^join:
  return %negated : i32
}
