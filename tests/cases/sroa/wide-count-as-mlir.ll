; RUN: opt --sroa --emit=mlir
; The pieces share the count of the slot, so no constant is added for them.
define i32 @second(i32 %a) {
  %pair = alloca { i32, i32 }, i64 1
  %kept = alloca i32, i64 1
  store i32 %a, ptr %pair
  %field = getelementptr i8, ptr %pair, i64 4
  store i32 2, ptr %field
  store volatile i32 3, ptr %kept
  %r = load i32, ptr %field
  ret i32 %r
}
; check: %pair.4 = llvm.alloca %0 x i32 {alignment = 4 : i64} : (i64)
