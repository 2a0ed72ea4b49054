// A failed assertion writes its message to the standard error, and aborts.
// PRINTS: 3
// PRINTS: 100% "wrong"
// PRINTS: aborted

func.func @checked(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %is_positive = arith.cmpi sgt, %x, %zero : i32
  cf.assert %is_positive, "100% \"wrong\""
  return %x : i32
}
