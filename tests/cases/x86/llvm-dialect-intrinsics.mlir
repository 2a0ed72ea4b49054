// The llvm dialect's own spellings of intrinsics and of inline assembly.
// NATIVE: the interpreter runs no assembly
// PRINTS: 136

llvm.func @entry() -> i64 {
  %hundred = llvm.mlir.constant(100 : i8) : i8
  %one = llvm.mlir.constant(1 : i8) : i8
  %saturated = "llvm.intr.sshl.sat"(%hundred, %one) : (i8, i8) -> i8
  %float = llvm.mlir.constant(9.75 : f80) : f80
  %nine = llvm.call_intrinsic "llvm.fptosi.sat.i64.f80"(%float) : (f80) -> i64
  %wide = llvm.sext %saturated : i8 to i64
  %sum = llvm.inline_asm asm_dialect = intel "add $0, $2", "=r,0,r" %wide, %nine : (i64, i64) -> i64
  llvm.return %sum : i64
}
