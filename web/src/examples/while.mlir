// Euclid's algorithm. Both regions of the
// while carry %a and %b. %rest is written
// before it is read on every trip, so it
// needs no merge at all.
func.func @gcd(%x: i64, %y: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %a = memref.alloca() : memref<i64>
  %b = memref.alloca() : memref<i64>
  %rest = memref.alloca() : memref<i64>
  memref.store %x, %a[] : memref<i64>
  memref.store %y, %b[] : memref<i64>
  scf.while : () -> () {
    %d = memref.load %b[] : memref<i64>
    %more = arith.cmpi ne, %d, %zero : i64
    scf.condition(%more)
  } do {
    %p = memref.load %a[] : memref<i64>
    %q = memref.load %b[] : memref<i64>
    %r = arith.remui %p, %q : i64
    memref.store %r, %rest[] : memref<i64>
    memref.store %q, %a[] : memref<i64>
    %s = memref.load %rest[] : memref<i64>
    memref.store %s, %b[] : memref<i64>
    scf.yield
  }
  %result = memref.load %a[] : memref<i64>
  return %result : i64
}
