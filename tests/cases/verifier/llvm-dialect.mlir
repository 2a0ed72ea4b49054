// RUN: opt --verify-diagnostics --split-input-file
// expected-error @below {{holds a string of 2 bytes, so it needs !llvm.array<2 x i8>}}
llvm.mlir.global @short("hi") : !llvm.array<3 x i8>
// expected-error @below {{is common, so it must start as zero}}
llvm.mlir.global common @one(1 : i32) : i32
// expected-error @below {{needs its comdat to name an llvm.comdat_selector}}
llvm.mlir.global @grouped() comdat(@groups::@other) : i32
llvm.comdat @groups {
  llvm.comdat_selector @grouped any
}
// expected-error @below {{must start as a constant}}
llvm.mlir.global @copy() : i32 {
  %address = llvm.mlir.addressof @one : !llvm.ptr
  // expected-note @below {{this op needs a running program}}
  %value = llvm.load %address : !llvm.ptr -> i32
  llvm.return %value : i32
}
// expected-error @below {{needs one priority and one item of data for each function}}
llvm.mlir.global_ctors ctors = [@ops], priorities = [], data = []
// expected-error @below {{needs a resolver that is a function with a body}}
llvm.mlir.ifunc @chosen : !llvm.func<void ()>, !llvm.ptr @one
// expected-error @below {{cannot use index, which is no type of LLVM's}}
llvm.func @counts(index)
// expected-error @below {{cannot have llvm.nonnull on i32}}
llvm.func @number(i32 {llvm.nonnull})
// expected-error @below {{needs llvm.byval to have a type}}
llvm.func @copied(!llvm.ptr {llvm.byval})
// expected-error @below {{cannot have llvm.nest on its result}}
llvm.func @nested() -> (!llvm.ptr {llvm.nest})

llvm.func @ops(%p: !llvm.ptr, %x: f32) {
  // expected-error @below {{cannot use memref<f32>}}
  %0 = llvm.load %p : !llvm.ptr -> memref<f32>
  // expected-error @below {{needs a type with a size}}
  %1 = llvm.load %p : !llvm.ptr -> !llvm.struct<"hidden", opaque>
  // expected-error @below {{cannot have 1 : i64 in 'tbaa'}}
  %2 = llvm.load %p {tbaa = [1]} : !llvm.ptr -> i32
  // expected-error @below {{cannot access f32 atomically}}
  %3 = llvm.cmpxchg %p, %x, %x seq_cst seq_cst : !llvm.ptr, f32
  // expected-error @below {{has a value that does not fit its type}}
  %4 = llvm.mlir.constant([1 : i32]) : !llvm.struct<(i32, i32)>
  // expected-error @below {{needs a name that starts with 'llvm.'}}
  llvm.call_intrinsic "sqrt"() : () -> ()
  // expected-error @below {{needs one tag for each bundle}}
  "llvm.call"(%p, %x) <{op_bundle_sizes = array<i32: 1>, operandSegmentSizes = array<i32: 1, 1>}> : (!llvm.ptr, f32) -> ()
  llvm.return
}

// -----

llvm.func @member(%pair: !llvm.struct<(i32, i32)>) {
  // expected-error @below {{i32 has no member 0}}
  %0 = llvm.extractvalue %pair[1, 0] : !llvm.struct<(i32, i32)>
}

// -----

// expected-note @below {{they are given here}}
llvm.func @narrow(!llvm.struct<"point", (i32)>)
// expected-error @below {{a struct of this name has other fields}}
llvm.func @wide(!llvm.struct<"point", (i64)>)

// -----

// expected-error @below {{expected an llvm type}}
llvm.func @old(!llvm.i32)

// -----

// expected-note @below {{a layout is named here}}
module attributes {llvm.data_layout = "E"} {
  llvm.func @big()
}
// expected-error @below {{this function has another data layout than the first}}
llvm.func @little()

// -----

// expected-error @below {{the entry for "dlti.endianness" is not valid}}
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "middle">} {}
// -----
func.func @passes_an_index(%n: index) {
  // expected-error @below {{cannot use index, which is no type of LLVM's}}
  llvm.br ^next(%n : index)
^next(%m: index):
  return
}
