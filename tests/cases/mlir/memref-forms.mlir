// RUN: opt
func.func @views(%grid: memref<8x16xf32>, %any: memref<?x?xf32>, %bytes: memref<256xi8>, %i: index) {
  %tile = memref.subview %grid[2, 4] [2, 4] [1, 2] : memref<8x16xf32> to memref<2x4xf32, strided<[16, 2], offset: 36>>
  %column = memref.subview %grid[0, %i] [8, 1] [1, 1] : memref<8x16xf32> to memref<8xf32, strided<[16], offset: ?>>
  %cell = memref.subview %any[%i, %i] [1, 1] [1, 1] : memref<?x?xf32> to memref<f32, strided<[], offset: ?>>
  %row = memref.subview %grid[1, 0] [1, 16] [1, 1] : memref<8x16xf32> to memref<16xf32, affine_map<(j) -> (j + 16)>>
  %back = memref.reinterpret_cast %any to offset: [%i], sizes: [3], strides: [-1] : memref<?x?xf32> to memref<3xf32, strided<[-1], offset: ?>>
  %words = memref.view %bytes[%i][%i] : memref<256xi8> to memref<?x4xi32>
  %flat = memref.collapse_shape %any [[0, 1]] : memref<?x?xf32> into memref<?xf32>
  %pairs = memref.expand_shape %flat [[0, 1]] output_shape [%i, 2] : memref<?xf32> into memref<?x2xf32>
  %boxed = memref.expand_shape %cell [] output_shape [1, 1] : memref<f32, strided<[], offset: ?>> into memref<1x1xf32, strided<[1, 1], offset: ?>>
  %turned = memref.transpose %grid (i, j) -> (j, i) {my.note} : memref<8x16xf32> to memref<16x8xf32, strided<[1, 16]>>
  %shape = memref.alloca() : memref<1xindex>
  %line = memref.reshape %grid(%shape) : (memref<8x16xf32>, memref<1xindex>) -> memref<?xf32>
  %shared = memref.memory_space_cast %grid : memref<8x16xf32> to memref<8x16xf32, 3>
  %aligned = memref.assume_alignment %grid, 64 : memref<8x16xf32>
  %apart:2 = memref.distinct_objects %grid, %bytes : memref<8x16xf32>, memref<256xi8>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %column : memref<8xf32, strided<[16], offset: ?>> -> memref<f32>, index, index, index
  %address = memref.extract_aligned_pointer_as_index %grid : memref<8x16xf32> -> index
  %rank = memref.rank %any : memref<?x?xf32>
  return
}

func.func @accesses(%list: memref<4xi32>, %fast: memref<4xi32, 1>, %tag: memref<i32>, %i: index, %a: i32) {
  %longer = memref.realloc %list(%i) {alignment = 16 : i64} : memref<4xi32> to memref<?xi32>
  %shorter = memref.realloc %longer : memref<?xi32> to memref<2xi32>
  %old = memref.atomic_rmw maxu %a, %fast[%i] : (i32, memref<4xi32, 1>) -> i32
  %older = memref.generic_atomic_rmw %fast[%i] : memref<4xi32, 1> {
  ^bb0(%now: i32):
    %next = arith.muli %now, %a : i32
    memref.atomic_yield %next : i32
  }
  memref.prefetch %fast[%i], write, locality<2>, data : memref<4xi32, 1>
  memref.dma_start %longer[%i], %fast[%i], %i, %tag[], %i, %i : memref<?xi32>, memref<4xi32, 1>, memref<i32>
  memref.dma_wait %tag[], %i : memref<i32>
  return
}

// Views keep their mix of static and dynamic operands, and the rarer accesses print in custom form.
// check: memref.subview %grid[0, %i] [8, 1] [1, 1]
// check: to offset: [%i], sizes: [3], strides: [-1]
// check: [[0, 1]] output_shape [%i, 2]
// check: memref.transpose %grid (d0, d1) -> (d1, d0) {my.note}
// check: memref.atomic_rmw maxu
// check: write, locality<2>, data
// check: memref.dma_wait %tag[], %i
// not: exit status
