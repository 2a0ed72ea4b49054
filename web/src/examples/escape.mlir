// @read may do anything with %input, so that
// slot stays in memory, and the report names
// the use to blame. %scale is promoted.
func.func @area_scale() -> i32 {
  %input = memref.alloca() : memref<i32>
  %scale = memref.alloca() : memref<i32>
  call @read(%input) : (memref<i32>) -> ()
  %x = memref.load %input[] : memref<i32>
  %product = arith.muli %x, %x : i32
  memref.store %product, %scale[] : memref<i32>
  %result = memref.load %scale[] : memref<i32>
  return %result : i32
}

func.func private @read(%into: memref<i32>) {
  %seven = arith.constant 7 : i32
  memref.store %seven, %into[] : memref<i32>
  return
}
