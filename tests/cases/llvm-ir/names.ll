; RUN: opt --mem2reg

; A new name never takes a block's or another value's, and is quoted where its slot's was.
define i32 @clash(i1 %c) {
entry:
  %x = alloca i32
  %"a b" = alloca i32
  store i32 0, ptr %x
  store i32 0, ptr %"a b"
  br i1 %c, label %x_1, label %"7"
x_1:
  store i32 1, ptr %x
  store i32 2, ptr %"a b"
  br label %"7"
"7":
  %7 = load i32, ptr %x
  %x_2 = load i32, ptr %"a b"
  %-sum = add i32 %7, %x_2
  ret i32 %-sum
}

; Parameters, blocks and results with no name are numbered in turn, from the last number on.
define i32 @implied(i32, i32 %named, i32 %5) {
  add i32 %0, %5
  br label %8
  %9 = phi i32 [ %7, %6 ]
  ret i32 %9
}

; The phi of %x avoids the block name %x_1. The unnamed entry block of @implied is %6, and its result %7.
; check: %x_1_1 = phi
; nextln: %"a b_1" = phi
; check: @implied(i32 %0, i32 %named, i32 %5)
; nextln: %7 = add
; check: phi i32 [ %7, %6 ]
