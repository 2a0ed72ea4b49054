// Each trip of a for, parallel or forall loop releases its slots. Each loop here makes 400 MB of them in all,
// which is more than the interpreter or a native stack has.
// PASSES: convert-scf-to-cf
// PRINTS: 1200
func.func private @count(%buffer: memref<?xi8>, %total: memref<i64>) {
  %one = arith.constant 1 : i64
  %old = memref.load %total[] : memref<i64>
  %new = arith.addi %old, %one : i64
  memref.store %new, %total[] : memref<i64>
  return
}

func.func @entry() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c20 = arith.constant 20 : index
  %c400 = arith.constant 400 : index
  %size = arith.constant 1000000 : index
  %true = arith.constant true
  %zero = arith.constant 0 : i64
  %total = memref.alloca() : memref<i64>
  memref.store %zero, %total[] : memref<i64>
  scf.for %i = %c0 to %c400 step %c1 {
    scf.if %true {
      %buffer = memref.alloca(%size) : memref<?xi8>
      func.call @count(%buffer, %total) : (memref<?xi8>, memref<i64>) -> ()
    }
  }
  scf.parallel (%i, %j) = (%c0, %c0) to (%c20, %c20) step (%c1, %c1) {
    %buffer = memref.alloca(%size) : memref<?xi8>
    func.call @count(%buffer, %total) : (memref<?xi8>, memref<i64>) -> ()
  }
  scf.forall (%i) in (400) {
    %buffer = memref.alloca(%size) : memref<?xi8>
    func.call @count(%buffer, %total) : (memref<?xi8>, memref<i64>) -> ()
  }
  %result = memref.load %total[] : memref<i64>
  return %result : i64
}
