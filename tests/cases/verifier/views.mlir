// RUN: opt --verify-diagnostics
func.func @views(%grid: memref<8x16xf32>, %any: memref<?x?xf32>, %gaps: memref<4x4xf32, strided<[8, 1]>>, %i: index) {
  // expected-error @below {{gives sizes [2, 4] and strided<[16, 1], offset: 20>, but its type is memref<2x4xf32>}}
  %0 = memref.subview %grid[1, 4] [2, 4] [1, 1] : memref<8x16xf32> to memref<2x4xf32>
  // expected-error @below {{reaches index 9 of dimension 0, whose size is 8}}
  %1 = memref.subview %grid[3, 0] [4, 1] [2, 1] : memref<8x16xf32> to memref<4xf32, strided<[32], offset: 48>>
  // expected-error @below {{needs 2 offsets, but has 1}}
  %2 = memref.subview %grid[0] [1] [1] : memref<8x16xf32> to memref<f32>
  // expected-error @below {{gives sizes [?] and strided<[1], offset: 0>}}
  %3 = memref.reinterpret_cast %any to offset: [0], sizes: [%i], strides: [1] : memref<?x?xf32> to memref<4xf32>
  // expected-error @below {{cannot join dimensions 0 and 1}}
  %4 = memref.collapse_shape %gaps [[0, 1]] : memref<4x4xf32, strided<[8, 1]>> into memref<16xf32>
  // expected-error @below {{needs 2 dimensions listed in order in 1 group}}
  %5 = memref.collapse_shape %grid [[1, 0]] : memref<8x16xf32> into memref<128xf32>
  // expected-error @below {{needs the sizes of group 0 to multiply to its own}}
  %6 = memref.expand_shape %grid [[0, 1], [2]] output_shape [3, 3, 16] : memref<8x16xf32> into memref<3x3x16xf32>
  // expected-error @below {{gives sizes [?, ?] and strided<[1, ?], offset: 0>}}
  %7 = memref.transpose %any (i, j) -> (j, i) : memref<?x?xf32> to memref<?x?xf32>
  // expected-error @below {{needs a map that names each dimension once}}
  %8 = memref.transpose %any (i, j) -> (i, i) : memref<?x?xf32> to memref<?x?xf32>
  // expected-error @below {{needs a source such as memref<?xi8>}}
  %9 = memref.view %grid[%i][] : memref<8x16xf32> to memref<f32>
  // expected-error @below {{needs an offset, sizes and strides of types (index, index, index, index, index)}}
  %10:2 = memref.extract_strided_metadata %any : memref<?x?xf32> -> memref<f32>, index
  // expected-error @below {{can change nothing but the memory space}}
  %11 = memref.memory_space_cast %grid : memref<8x16xf32> to memref<?x16xf32, 1>
  // expected-error @below {{their layouts differ}}
  %12 = memref.cast %grid : memref<8x16xf32> to memref<8x16xf32, affine_map<(i, j) -> (j, i)>>
  return
}

func.func @accesses(%list: memref<4xi32>, %i: index, %a: i32) {
  // expected-error @below {{needs a size exactly where its result has a dynamic one}}
  %0 = memref.realloc %list : memref<4xi32> to memref<?xi32>
  // expected-error @below {{cannot apply addf to i32}}
  %1 = memref.atomic_rmw addf %a, %list[%i] : (i32, memref<4xi32>) -> i32
  // expected-error @below {{may have no side effects}}
  %2 = memref.generic_atomic_rmw %list[%i] : memref<4xi32> {
  ^bb0(%old: i32):
    memref.store %old, %list[%i] : memref<4xi32>
    memref.atomic_yield %old : i32
  }
  // expected-error @below {{each memref with its indices}}
  memref.dma_start %list[], %list[%i], %i, %list[%i] : memref<4xi32>, memref<4xi32>, memref<4xi32>
  return
}
