// RUN: opt --merge-ifs
// The ifs merge where the name of the function starts with "distinct", and nowhere else.

memref.global "private" @left : memref<4xi32> = uninitialized
memref.global "private" @right : memref<4xi32> = uninitialized
llvm.mlir.global internal @word(0 : i32) : i32
llvm.mlir.alias internal @other_name : i32 {
  %word = llvm.mlir.addressof @word : !llvm.ptr
  llvm.return %word : !llvm.ptr
}
func.func private @opaque()

func.func @distinct_globals(%c: i1, %i: index, %x: i32) {
  %p = memref.get_global @left : memref<4xi32>
  %q = memref.get_global @right : memref<4xi32>
  scf.if %c {
    memref.store %x, %p[%i] : memref<4xi32>
  }
  memref.store %x, %q[%i] : memref<4xi32>
  scf.if %c {
  }
  return
}

func.func @distinct_argument_and_allocation(%c: i1, %i: index, %x: i32, %p: memref<4xi32>) {
  %q = memref.alloca() : memref<4xi32>
  scf.if %c {
    memref.store %x, %p[%i] : memref<4xi32>
  }
  memref.store %x, %q[%i] : memref<4xi32>
  scf.if %c {
  }
  return
}

func.func @distinct_behind_a_view(%c: i1, %i: index, %x: i32) {
  %p = memref.alloca() : memref<4xi32>
  %q = memref.alloca() : memref<4xi32>
  %half = memref.subview %q[2] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1], offset: 2>>
  scf.if %c {
    memref.store %x, %p[%i] : memref<4xi32>
  }
  memref.store %x, %half[%i] : memref<2xi32, strided<[1], offset: 2>>
  scf.if %c {
  }
  return
}

func.func @distinct_pointers(%c: i1, %i: index, %x: i32) {
  %p = llvm.alloca %x x i32 : (i32) -> !llvm.ptr
  %q = llvm.alloca %x x i32 : (i32) -> !llvm.ptr
  %next = llvm.getelementptr %q[1] : (!llvm.ptr) -> !llvm.ptr, i32
  scf.if %c {
    llvm.store %x, %p : i32, !llvm.ptr
  }
  llvm.store %x, %next : i32, !llvm.ptr
  scf.if %c {
  }
  return
}

func.func @one_global_twice(%c: i1, %i: index, %x: i32) {
  %p = memref.get_global @left : memref<4xi32>
  %q = memref.get_global @left : memref<4xi32>
  scf.if %c {
    memref.store %x, %p[%i] : memref<4xi32>
  }
  memref.store %x, %q[%i] : memref<4xi32>
  scf.if %c {
  }
  return
}

func.func @a_global_and_its_alias(%c: i1, %i: index, %x: i32) {
  %p = llvm.mlir.addressof @word : !llvm.ptr
  %q = llvm.mlir.addressof @other_name : !llvm.ptr
  scf.if %c {
    llvm.store %x, %p : i32, !llvm.ptr
  }
  llvm.store %x, %q : i32, !llvm.ptr
  scf.if %c {
  }
  return
}

func.func @two_arguments(%c: i1, %i: index, %x: i32, %p: memref<4xi32>, %q: memref<4xi32>) {
  scf.if %c {
    memref.store %x, %p[%i] : memref<4xi32>
  }
  memref.store %x, %q[%i] : memref<4xi32>
  scf.if %c {
  }
  return
}

func.func @an_argument_and_a_global(%c: i1, %i: index, %x: i32, %p: memref<4xi32>) {
  %q = memref.get_global @left : memref<4xi32>
  scf.if %c {
    memref.store %x, %p[%i] : memref<4xi32>
  }
  memref.store %x, %q[%i] : memref<4xi32>
  scf.if %c {
  }
  return
}

func.func @a_view(%c: i1, %i: index, %x: i32) {
  %p = memref.alloca() : memref<4xi32>
  %half = memref.subview %p[2] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1], offset: 2>>
  scf.if %c {
    memref.store %x, %p[%i] : memref<4xi32>
  }
  memref.store %x, %half[%i] : memref<2xi32, strided<[1], offset: 2>>
  scf.if %c {
  }
  return
}

func.func @a_cast(%c: i1, %i: index, %x: i32) {
  %p = memref.alloca() : memref<4xi32>
  %any = memref.cast %p : memref<4xi32> to memref<?xi32>
  scf.if %c {
    memref.store %x, %p[%i] : memref<4xi32>
  }
  memref.store %x, %any[%i] : memref<?xi32>
  scf.if %c {
  }
  return
}

func.func @a_choice(%c: i1, %i: index, %x: i32) {
  %p = memref.alloca() : memref<4xi32>
  %q = memref.alloca() : memref<4xi32>
  %either = arith.select %c, %p, %q : memref<4xi32>
  scf.if %c {
    memref.store %x, %p[%i] : memref<4xi32>
  }
  memref.store %x, %either[%i] : memref<4xi32>
  scf.if %c {
  }
  return
}

func.func @an_escaped_pointer(%c: i1, %i: index, %x: i32, %holder: !llvm.ptr) {
  %p = llvm.alloca %x x i32 : (i32) -> !llvm.ptr
  llvm.store %p, %holder : !llvm.ptr, !llvm.ptr
  %q = llvm.load %holder : !llvm.ptr -> !llvm.ptr
  scf.if %c {
    llvm.store %x, %p : i32, !llvm.ptr
  }
  llvm.store %x, %q : i32, !llvm.ptr
  scf.if %c {
  }
  return
}

func.func @the_source_of_a_copy(%c: i1, %i: index, %x: i32) {
  %p = memref.alloca() : memref<4xi32>
  %q = memref.alloca() : memref<4xi32>
  scf.if %c {
    memref.store %x, %p[%i] : memref<4xi32>
  }
  memref.copy %p, %q : memref<4xi32> to memref<4xi32>
  scf.if %c {
  }
  return
}

func.func @a_release(%c: i1, %i: index, %x: i32) {
  %p = memref.alloc() : memref<4xi32>
  scf.if %c {
    memref.store %x, %p[%i] : memref<4xi32>
  }
  memref.dealloc %p : memref<4xi32>
  scf.if %c {
  }
  return
}

func.func @a_volatile_store(%c: i1, %i: index, %x: i32) {
  %p = llvm.alloca %x x i32 : (i32) -> !llvm.ptr
  %q = llvm.alloca %x x i32 : (i32) -> !llvm.ptr
  scf.if %c {
    llvm.store %x, %p : i32, !llvm.ptr
  }
  llvm.store volatile %x, %q : i32, !llvm.ptr
  scf.if %c {
  }
  return
}

func.func @a_call_after_a_store(%c: i1, %i: index, %x: i32) {
  %p = memref.alloca() : memref<4xi32>
  scf.if %c {
    memref.store %x, %p[%i] : memref<4xi32>
  }
  call @opaque() : () -> ()
  scf.if %c {
  }
  return
}

func.func @a_division_after_a_call(%c: i1, %i: index, %x: i32) {
  scf.if %c {
    func.call @opaque() : () -> ()
  }
  %quotient = arith.divsi %x, %x : i32
  scf.if %c {
  }
  return
}

func.func @a_division_after_an_endless_loop(%c: i1, %i: index, %x: i32) {
  scf.if %c {
    scf.while : () -> () {
      scf.condition(%c)
    } do {
      scf.yield
    }
  }
  %quotient = arith.divsi %x, %x : i32
  scf.if %c {
  }
  return
}

func.func @a_carried_memref(%c: i1, %i: index, %x: i32) {
  %p = memref.alloca() : memref<4xi32>
  %last = scf.for %n = %i to %i step %i iter_args(%q = %p) -> memref<4xi32> {
    scf.if %c {
      memref.store %x, %p[%i] : memref<4xi32>
    }
    memref.store %x, %q[%i] : memref<4xi32>
    scf.if %c {
    }
    scf.yield %q : memref<4xi32>
  }
  return
}

// The first four functions are left with one if, and each of the others with two.
// regex: TWO_IFS=(?:.*\n +)+?scf\.if(?:.*\n +)+?scf\.if
// check: @distinct_globals
// check: scf.if
// not: scf.if
// check: @distinct_argument_and_allocation
// check: scf.if
// not: scf.if
// check: @distinct_behind_a_view
// check: scf.if
// not: scf.if
// check: @distinct_pointers
// check: scf.if
// not: scf.if
// check: @one_global_twice($TWO_IFS
// check: @a_global_and_its_alias($TWO_IFS
// check: @two_arguments($TWO_IFS
// check: @an_argument_and_a_global($TWO_IFS
// check: @a_view($TWO_IFS
// check: @a_cast($TWO_IFS
// check: @a_choice($TWO_IFS
// check: @an_escaped_pointer($TWO_IFS
// check: @the_source_of_a_copy($TWO_IFS
// check: @a_release($TWO_IFS
// check: @a_volatile_store($TWO_IFS
// check: @a_call_after_a_store($TWO_IFS
// check: @a_division_after_a_call($TWO_IFS
// check: @a_division_after_an_endless_loop($TWO_IFS
// check: @a_carried_memref($TWO_IFS
