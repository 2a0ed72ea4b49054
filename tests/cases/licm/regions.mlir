// A division leaves only a loop that is certain to run it, and a product also leaves an scf.if.
// RUN: opt --licm
func.func @f(%n: index, %a: i64, %d: i64, %c: i1, %out: memref<i64>) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  scf.for %i = %zero to %n step %one {
    scf.for %j = %zero to %one step %one {
      %share = arith.divsi %a, %d : i64
      memref.store %share, %out[] : memref<i64>
      scf.if %c {
        %square = arith.muli %a, %a : i64
        %rest = arith.remsi %square, %d : i64
        memref.store %rest, %out[] : memref<i64>
      }
    }
  }
  return
}
// check: %square = arith.muli
// nextln: scf.for %i
// nextln: %share = arith.divsi
// nextln: scf.for %j
// check: scf.if
// nextln: %rest = arith.remsi
