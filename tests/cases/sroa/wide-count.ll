; RUN: opt --sroa
; The pieces leave out the count of 1, which a slot that stays whole keeps as it was written.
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
; check: %pair.4 = alloca i32, align 4
; check: %kept = alloca i32, i64 1
