// @read may do anything with %input, so that
// slot stays in memory, and the report names
// the use to blame. %scale is promoted.
func.func private @read(memref<i32>)

func.func @scaled(%factor: i32) -> i32 {
  %input = memref.alloca() : memref<i32>
  %scale = memref.alloca() : memref<i32>
  memref.store %factor, %scale[] : memref<i32>
  call @read(%input) : (memref<i32>) -> ()
  %x = memref.load %input[] : memref<i32>
  %k = memref.load %scale[] : memref<i32>
  %result = arith.muli %x, %k : i32
  return %result : i32
}
