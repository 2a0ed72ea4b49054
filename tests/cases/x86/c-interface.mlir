// With llvm.emit_c_interface, C and the module pass each other memrefs as MLIR's descriptors.
// PRINTS: 4 2
// PRINTS: 30 rank 1

func.func private @tail(%all: memref<?xi32, strided<[?], offset: ?>>, %skipped: index)
    -> memref<?xi32, strided<[?], offset: ?>> attributes {llvm.emit_c_interface} {
  %zero = arith.constant 0 : index
  %size = memref.dim %all, %zero : memref<?xi32, strided<[?], offset: ?>>
  %left = arith.subi %size, %skipped : index
  %rest = memref.subview %all[%skipped] [%left] [1]
      : memref<?xi32, strided<[?], offset: ?>> to memref<?xi32, strided<[?], offset: ?>>
  return %rest : memref<?xi32, strided<[?], offset: ?>>
}

func.func private @numbers() -> memref<?xi32> attributes {llvm.emit_c_interface}
func.func private @show(i32, memref<*xi32>) attributes {llvm.emit_c_interface}

func.func @show_last() {
  %two = arith.constant 2 : index
  %numbers = call @numbers() : () -> memref<?xi32>
  %last = memref.load %numbers[%two] : memref<?xi32>
  %unranked = memref.cast %numbers : memref<?xi32> to memref<*xi32>
  call @show(%last, %unranked) : (i32, memref<*xi32>) -> ()
  return
}
