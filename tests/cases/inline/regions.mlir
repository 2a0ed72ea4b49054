// A callee with several blocks goes into an scf.execute_region where only one block may stand, and its slot moves
// out of the loop. The iterations of a parallel loop must not share that slot.
// RUN: opt --inline
// PASSES: inline
// PRINTS: 9
func.func private @clamp(%x: index) -> index {
  %cell = memref.alloca() : memref<index>
  %limit = arith.constant 3 : index
  memref.store %x, %cell[] : memref<index>
  %above = arith.cmpi sgt, %x, %limit : index
  cf.cond_br %above, ^high, ^low
^high:
  return %limit : index
^low:
  %same = memref.load %cell[] : memref<index>
  return %same : index
}

func.func @entry() -> i64 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %five = arith.constant 5 : index
  %sum = scf.for %i = %zero to %five step %one iter_args(%so_far = %zero) -> (index) {
    %term = func.call @clamp(%i) : (index) -> index
    %next = arith.addi %so_far, %term : index
    scf.yield %next : index
  }
  scf.parallel (%j) = (%zero) to (%five) step (%one) {
    %unused = func.call @clamp(%j) : (index) -> index
  }
  %result = arith.index_cast %sum : index to i64
  return %result : i64
}
// check: func.func @entry
// check: memref.alloca
// check: scf.for
// nextln: %term = scf.execute_region
// check: scf.parallel
// nextln: call @clamp
