// A memref is its base and one word for each `?`: in calls, in results, on edges and in memory.
// PRINTS: 3x5 23
// PRINTS: 14 24
// PRINTS: 1 11 21 3 13 23
// PRINTS: 305 21

func.func @numbered(%rows: index, %columns: index) -> memref<?x?xi32> {
  %zero = index.constant 0
  %one = index.constant 1
  %ten = index.constant 10
  %grid = memref.alloc(%rows, %columns) {alignment = 64} : memref<?x?xi32>
  scf.parallel (%i, %j) = (%zero, %zero) to (%rows, %columns) step (%one, %one) {
    %tens = index.mul %i, %ten
    %number = index.add %tens, %j
    %value = index.casts %number : index to i32
    memref.store %value, %grid[%i, %j] : memref<?x?xi32>
  }
  return %grid : memref<?x?xi32>
}

func.func @release(%grid: memref<?x?xi32>) {
  memref.dealloc %grid : memref<?x?xi32>
  return
}

// The shelf is indexed by a value, so it stays in memory.
func.func @through_a_shelf(%first: memref<?x?xi32>, %which: index) -> i32 {
  %zero = index.constant 0
  %one = index.constant 1
  %two = index.constant 2
  %rows = memref.dim %first, %zero : memref<?x?xi32>
  %columns = memref.dim %first, %one : memref<?x?xi32>
  %fewer = index.sub %rows, %one
  %second = call @numbered(%fewer, %columns) : (index, index) -> memref<?x?xi32>
  %shelf = memref.alloca(%two) : memref<?xmemref<?x?xi32>>
  memref.store %first, %shelf[%one] : memref<?xmemref<?x?xi32>>
  memref.store %second, %shelf[%zero] : memref<?xmemref<?x?xi32>>
  %taken = memref.load %shelf[%which] : memref<?xmemref<?x?xi32>>
  %height = memref.dim %taken, %zero : memref<?x?xi32>
  %i = index.sub %height, %one
  %j = index.sub %columns, %one
  %corner = memref.load %taken[%i, %j] : memref<?x?xi32>
  return %corner : i32
}

// Copies every other column, transposed, into memory that C owns.
func.func @odd_columns(%grid: memref<?x?xi32>, %out: memref<2x3xi32>) {
  %part = memref.subview %grid[0, 1] [3, 2] [1, 2] : memref<?x?xi32> to memref<3x2xi32, strided<[?, 2], offset: 1>>
  %turned = memref.transpose %part (i, j) -> (j, i)
    : memref<3x2xi32, strided<[?, 2], offset: 1>> to memref<2x3xi32, strided<[2, ?], offset: 1>>
  memref.copy %turned, %out : memref<2x3xi32, strided<[2, ?], offset: 1>> to memref<2x3xi32>
  return
}

// The two memrefs change places on each trip.
func.func @swapped(%a: memref<?x?xi32>, %b: memref<?x?xi32>, %trips: index, %dimension: index) -> index {
  %zero = index.constant 0
  %one = index.constant 1
  %hundred = index.constant 100
  %last:2 = scf.for %i = %zero to %trips step %one iter_args(%x = %a, %y = %b) -> (memref<?x?xi32>, memref<?x?xi32>) {
    scf.yield %y, %x : memref<?x?xi32>, memref<?x?xi32>
  }
  %rows = memref.dim %last#1, %zero : memref<?x?xi32>
  %other = memref.dim %last#1, %dimension : memref<?x?xi32>
  %hundreds = index.mul %rows, %hundred
  %code = index.add %hundreds, %other
  return %code : index
}

func.func @copied(%grid: memref<?x?xi32>) -> i32 {
  %one = index.constant 1
  %two = index.constant 2
  %copy = memref.alloca() : memref<3x5xi32>
  memref.copy %grid, %copy : memref<?x?xi32> to memref<3x5xi32>
  %vague = memref.cast %copy : memref<3x5xi32> to memref<?x5xi32, strided<[?, ?], offset: ?>>
  %value = memref.load %vague[%two, %one] : memref<?x5xi32, strided<[?, ?], offset: ?>>
  return %value : i32
}
