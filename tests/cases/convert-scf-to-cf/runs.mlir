// Each trip takes a megabyte of stack, which only the scope gives back.
// PASSES: mem2reg,convert-scf-to-cf
// PRINTS: 499560

func.func @entry() -> i64 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %trips = arith.constant 1000 : index
  %size = arith.constant 131072 : index
  %total = memref.alloca() : memref<index>
  %start = scf.parallel (%i, %j) = (%zero, %one) to (%one, %trips) step (%one, %trips) init (%zero) -> index {
    %sixty = arith.constant 60 : index
    %product = arith.muli %j, %sixty : index
    scf.reduce(%product : index) {
    ^bb0(%left: index, %right: index):
      %both = arith.addi %left, %right : index
      scf.reduce.return %both : index
    }
  }
  memref.store %start, %total[] : memref<index>
  scf.for %i = %zero to %trips step %one {
    memref.alloca_scope {
      %buffer = memref.alloca(%size) : memref<?xindex>
      memref.store %i, %buffer[%i] : memref<?xindex>
      %kept = memref.load %buffer[%i] : memref<?xindex>
      %old = memref.load %total[] : memref<index>
      %new = arith.addi %old, %kept : index
      memref.store %new, %total[] : memref<index>
    }
  }
  %sum = memref.load %total[] : memref<index>
  %r = arith.index_cast %sum : index to i64
  return %r : i64
}
