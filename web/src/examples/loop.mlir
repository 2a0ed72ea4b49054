// Counts the steps of Collatz's sequence.
// Point at a line or a value to follow it
// through the other panes.
func.func @collatz(%start: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %three = arith.constant 3 : i64
  %n = memref.alloca() : memref<i64>
  %total = memref.alloca() : memref<i64>
  memref.store %start, %n[] : memref<i64>
  memref.store %zero, %total[] : memref<i64>
  cf.br ^test
^test:
  %now = memref.load %n[] : memref<i64>
  %more = arith.cmpi ugt, %now, %one : i64
  cf.cond_br %more, ^body, ^done
^body:
  %low = arith.andi %now, %one : i64
  %is_odd = arith.cmpi ne, %low, %zero : i64
  cf.cond_br %is_odd, ^odd, ^even
^odd:
  %triple = arith.muli %now, %three : i64
  %up = arith.addi %triple, %one : i64
  memref.store %up, %n[] : memref<i64>
  cf.br ^count
^even:
  %down = arith.shrui %now, %one : i64
  memref.store %down, %n[] : memref<i64>
  cf.br ^count
^count:
  %old = memref.load %total[] : memref<i64>
  %new = arith.addi %old, %one : i64
  memref.store %new, %total[] : memref<i64>
  cf.br ^test
^done:
  %steps = memref.load %total[] : memref<i64>
  return %steps : i64
}
