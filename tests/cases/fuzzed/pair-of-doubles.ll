; RUN: opt --emit=mlir

define ppc_fp128 @one() {
  ret ppc_fp128 0xM3FF00000000000000000000000000000
}

; MLIR has no attribute of type ppc_fp128, so the constant's bits are written as an f128.
; check: (0x3FF00000000000000000000000000000 : f128) : !llvm.ppc_fp128
