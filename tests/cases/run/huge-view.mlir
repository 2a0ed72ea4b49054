// A result that is too large to show does not hide the next.
// RUN: run --arg=[7]
func.func @stretch(%cell: memref<1xi8>) -> (memref<5000000xi8, strided<[0]>>, memref<1xi8>) {
  %view = memref.reinterpret_cast %cell to offset: [0], sizes: [5000000], strides: [0]
    : memref<1xi8> to memref<5000000xi8, strided<[0]>>
  return %view, %cell : memref<5000000xi8, strided<[0]>>, memref<1xi8>
}

// check: ...
// nextln: [7]
