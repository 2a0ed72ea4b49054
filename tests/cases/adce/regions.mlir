// A counted loop without effects goes. An scf.while may never end, so it stays, but loses its dead carried value.
// RUN: opt --adce
func.func @f(%n: i64, %step: i64) {
  scf.for %i = %n to %n step %step : i64 {
    %unused = arith.muli %i, %i : i64
  }
  %r:2 = scf.while (%x = %n, %junk = %n) : (i64, i64) -> (i64, i64) {
    %more = arith.cmpi ne, %x, %step : i64
    scf.condition(%more) %x, %junk : i64, i64
  } do {
  ^bb0(%y: i64, %waste: i64):
    %next = arith.addi %y, %step : i64
    scf.yield %next, %waste : i64, i64
  }
  return
}
// not: scf.for
// check: scf.while (%x = %n) : (i64) -> i64
