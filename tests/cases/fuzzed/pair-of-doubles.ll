; RUN: opt --emit=mlir

define ppc_fp128 @one() {
  ret ppc_fp128 0xM3FF00000000000000000000000000000
}
