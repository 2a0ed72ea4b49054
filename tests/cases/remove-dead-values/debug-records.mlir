// RUN: opt --remove-dead-values
// A record keeps nothing alive but a constant.

#file = #llvm.di_file<"a.c" in "/">
#scope = #llvm.di_subprogram<name = "f", file = #file>
#x = #llvm.di_local_variable<scope = #scope, name = "x">

llvm.func internal @records(%shown: i32, %used: i32, %out: !llvm.ptr) {
  %five = llvm.mlir.constant(5 : i32) : i32
  %slot = llvm.alloca %used x i32 : (i32) -> !llvm.ptr
  llvm.intr.dbg.declare #x = %slot : !llvm.ptr
  %twice = llvm.add %used, %used : i32
  llvm.intr.dbg.value #x = %twice : i32
  llvm.intr.dbg.value #x = %shown : i32
  llvm.intr.dbg.value #x = %five : i32
  llvm.intr.dbg.value #x = %used : i32
  llvm.store %used, %out : i32, !llvm.ptr
  llvm.return
}

// check: @records(%used: i32, %out: !llvm.ptr)
// not: llvm.alloca
// not: llvm.add
// check: llvm.mlir.undef
// check: llvm.mlir.undef
// check: dbg.value #x = %five
// nextln: dbg.value #x = %used
