// Each kind of view reads one element of 0, 1, ..., 23.
// PRINTS: 17
// PRINTS: 9
// PRINTS: 23
// PRINTS: 13
// PRINTS: 15
// PRINTS: 2
// PRINTS: 4
// PRINTS: 14
// PRINTS: 6
// PRINTS: 5
// PRINTS: 258

memref.global "private" constant @format : memref<5xi8> = dense<[37, 108, 100, 10, 0]>
memref.global "private" constant @shape : memref<2xi32> = dense<[4, 6]>
func.func private @printf(memref<5xi8>, i64) -> i32

func.func private @print(%value: i64) {
  %format = memref.get_global @format : memref<5xi8>
  %count = call @printf(%format, %value) : (memref<5xi8>, i64) -> i32
  return
}

func.func private @print_index(%value: index) {
  %wide = index.casts %value : index to i64
  call @print(%wide) : (i64) -> ()
  return
}

func.func private @inspect(%any: memref<*xi64>) {
  %one = index.constant 1
  %two = index.constant 2
  %rank = memref.rank %any : memref<*xi64>
  call @print_index(%rank) : (index) -> ()
  %columns = memref.dim %any, %one : memref<*xi64>
  call @print_index(%columns) : (index) -> ()
  %ranked = memref.cast %any : memref<*xi64> to memref<?x?xi64>
  %three = index.constant 3
  %value = memref.load %ranked[%three, %two] : memref<?x?xi64>
  call @print(%value) : (i64) -> ()
  return
}

func.func @entry() -> i64 {
  %zero = index.constant 0
  %one = index.constant 1
  %two = index.constant 2
  %four = index.constant 4
  %five = index.constant 5
  %six = index.constant 6
  %count = index.constant 24
  %flat = memref.alloc(%count) : memref<?xi64>
  scf.for %i = %zero to %count step %one {
    %value = index.casts %i : index to i64
    memref.store %value, %flat[%i] : memref<?xi64>
  }

  %grid = memref.expand_shape %flat [[0, 1]] output_shape [%six, 4] : memref<?xi64> into memref<?x4xi64>
  %a = memref.load %grid[%four, %one] : memref<?x4xi64>
  call @print(%a) : (i64) -> ()

  %column = memref.subview %grid[%one, %one] [%two, 1] [1, 1] : memref<?x4xi64> to memref<?xi64, strided<[4], offset: ?>>
  %b = memref.load %column[%one] : memref<?xi64, strided<[4], offset: ?>>
  call @print(%b) : (i64) -> ()

  %again = memref.collapse_shape %grid [[0, 1]] : memref<?x4xi64> into memref<?xi64>
  %size = memref.dim %again, %zero : memref<?xi64>
  %last = index.sub %size, %one
  %c = memref.load %again[%last] : memref<?xi64>
  call @print(%c) : (i64) -> ()

  %skewed = memref.reinterpret_cast %column to offset: [%one], sizes: [2, 3], strides: [%two, 5]
    : memref<?xi64, strided<[4], offset: ?>> to memref<2x3xi64, strided<[?, 5], offset: ?>>
  %d = memref.load %skewed[%one, %two] : memref<2x3xi64, strided<[?, 5], offset: ?>>
  call @print(%d) : (i64) -> ()

  %shape = memref.get_global @shape : memref<2xi32>
  %wide = memref.reshape %flat(%shape) : (memref<?xi64>, memref<2xi32>) -> memref<?x?xi64>
  %three = index.constant 3
  %e = memref.load %wide[%two, %three] : memref<?x?xi64>
  call @print(%e) : (i64) -> ()

  %any = memref.cast %grid : memref<?x4xi64> to memref<*xi64>
  call @inspect(%any) : (memref<*xi64>) -> ()

  %longer = memref.realloc %flat : memref<?xi64> to memref<100000xi64>
  %f = memref.load %longer[%six] : memref<100000xi64>
  call @print(%f) : (i64) -> ()

  %base, %offset, %length, %stride = memref.extract_strided_metadata %column
    : memref<?xi64, strided<[4], offset: ?>> -> memref<i64>, index, index, index
  call @print_index(%offset) : (index) -> ()

  %bytes = memref.alloca() {alignment = 2} : memref<8xi8>
  %low = arith.constant 2 : i8
  %high = arith.constant 1 : i8
  memref.store %low, %bytes[%four] : memref<8xi8>
  memref.store %high, %bytes[%five] : memref<8xi8>
  %words = memref.view %bytes[%two][%three] : memref<8xi8> to memref<?xi16>
  %word = memref.load %words[%one] : memref<?xi16>
  %result = arith.extui %word : i16 to i64
  return %result : i64
}
