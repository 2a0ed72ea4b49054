// RUN: run --entry=echo --arg=-5 --arg=0xff --arg=true --arg=0.1 --arg=-inf
// RUN: run --entry=corner --arg=[[1,2,3],[4,5,6]] --arg=2
// RUN: run --entry=corner --arg=[[1,2,3],[4,5,6]] --arg=3
// RUN: run --entry=pointers --arg="text" --arg=i8[7,8]
// RUN: run --entry=unused --arg=1 --arg=2 --remove-dead-values
func.func @echo(%a: i128, %b: i8, %c: i1, %d: f32, %e: f64) -> (i128, i8, i1, f32, f64) {
  return %a, %b, %c, %d, %e : i128, i8, i1, f32, f64
}

func.func @corner(%m: memref<?x?xi32>, %column: index) -> memref<?x?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %v = memref.load %m[%c0, %column] : memref<?x?xi32>
  memref.store %v, %m[%c1, %c0] : memref<?x?xi32>
  return %m : memref<?x?xi32>
}

func.func @pointers(%text: !llvm.ptr, %bytes: !llvm.ptr) -> (i8, !llvm.ptr) {
  %first = llvm.load %text : !llvm.ptr -> i8
  %second = llvm.getelementptr %bytes[1] : (!llvm.ptr) -> !llvm.ptr, i8
  return %first, %second : i8, !llvm.ptr
}

// The function that is run keeps its type through the passes.
func.func private @unused(%a: i32, %b: i32) -> i32 {
  return %b : i32
}

// Numbers, lists and strings are read by the parameter's type, and a list's shape bounds its indices.
// check: --entry=echo
// nextln: -5
// nextln: -1
// nextln: 1
// nextln: 0.1
// nextln: -inf
// check: --entry=corner
// nextln: [[1, 2, 3], [3, 5, 6]]
// check: the index 3 is out of bounds
// check: --entry=pointers
// nextln: 116
// nextln: argument 2 + 1
// check: --entry=unused
// nextln: 2
