// The llvm dialect's own list of constructors runs before the entry, in the order of the priorities.
// PRINTS: 12

llvm.mlir.global internal @digits(0 : i64) : i64
llvm.mlir.global_ctors ctors = [@late, @early], priorities = [65535 : i32, 200 : i32], data = [#llvm.zero, #llvm.zero]

llvm.func internal @append(%digit: i64) {
  %ten = llvm.mlir.constant(10 : i64) : i64
  %place = llvm.mlir.addressof @digits : !llvm.ptr
  %old = llvm.load %place : !llvm.ptr -> i64
  %tens = llvm.mul %old, %ten : i64
  %new = llvm.add %tens, %digit : i64
  llvm.store %new, %place : i64, !llvm.ptr
  llvm.return
}

llvm.func internal @early() {
  %one = llvm.mlir.constant(1 : i64) : i64
  llvm.call @append(%one) : (i64) -> ()
  llvm.return
}

llvm.func internal @late() {
  %two = llvm.mlir.constant(2 : i64) : i64
  llvm.call @append(%two) : (i64) -> ()
  llvm.return
}

llvm.func @entry() -> i64 {
  %place = llvm.mlir.addressof @digits : !llvm.ptr
  %digits = llvm.load %place : !llvm.ptr -> i64
  llvm.return %digits : i64
}
