// Vectors in arith and math: of two dimensions, of `index`, in memrefs, and carried by a loop.
// PRINTS: 1048580
memref.global "private" @cell : memref<vector<2x2xi16>> = uninitialized

func.func private @halve(%numbers: vector<2x2xf32>) -> vector<2x2xf32> {
  %half = arith.constant dense<0.5> : vector<2x2xf32>
  %halves = arith.mulf %numbers, %half : vector<2x2xf32>
  %floors = math.floor %halves : vector<2x2xf32>
  return %floors : vector<2x2xf32>
}

func.func @entry() -> i64 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %three = arith.constant 3 : index
  %steps = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xindex>
  %sums = scf.for %trip = %zero to %three step %one iter_args(%sum = %steps) -> vector<2x2xindex> {
    %next = arith.addi %sum, %steps : vector<2x2xindex>
    scf.yield %next : vector<2x2xindex>
  }
  %narrow = arith.index_cast %sums : vector<2x2xindex> to vector<2x2xi16>
  %cell = memref.get_global @cell : memref<vector<2x2xi16>>
  memref.store %narrow, %cell[] : memref<vector<2x2xi16>>
  %loaded = memref.load %cell[] : memref<vector<2x2xi16>>
  %floats = arith.sitofp %loaded : vector<2x2xi16> to vector<2x2xf32>
  %halves = func.call @halve(%floats) : (vector<2x2xf32>) -> vector<2x2xf32>
  %whole = arith.fptosi %halves : vector<2x2xf32> to vector<2x2xi16>
  %low, %high = arith.mului_extended %whole, %whole : vector<2x2xi16>
  %limit = arith.constant dense<20> : vector<2x2xi16>
  %is_small = arith.cmpi ult, %low, %limit : vector<2x2xi16>
  %chosen = arith.select %is_small, %low, %high : vector<2x2xi1>, vector<2x2xi16>
  memref.store %chosen, %cell[] : memref<vector<2x2xi16>>

  %base = memref.extract_aligned_pointer_as_index %cell : memref<vector<2x2xi16>> -> index
  %address = arith.index_cast %base : index to i64
  %pointer = llvm.inttoptr %address : i64 to !llvm.ptr
  %flat = llvm.load %pointer : !llvm.ptr -> vector<4xi16>
  %bits = llvm.bitcast %flat : vector<4xi16> to i64
  return %bits : i64
}
