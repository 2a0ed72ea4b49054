; A load leaves if nothing may write its cell, and it either cannot fail or is certain to run. It loses its claims.
; The loop has two ways in, so it gets a preheader with a phi.
; RUN: opt --licm --report
@pair = global { i32, i32 } zeroinitializer
@other = global i32 0

define i32 @f(i1 %c, i32 %n, i32 %k) {
entry:
  %indexed = getelementptr i32, ptr @other, i32 %k
  %second = getelementptr i8, ptr @pair, i64 4
  %beyond = getelementptr i8, ptr @other, i64 4
  br i1 %c, label %loop, label %side
side:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ 1, %side ], [ %next, %body ]
  %certain = load i32, ptr %indexed
  %more = icmp slt i32 %i, %certain
  br i1 %more, label %body, label %done
body:
  %safe = load i32, ptr %second, !noundef !0
  %written = load i32, ptr @pair
  %outside = load i32, ptr %beyond
  %overflows = sdiv i32 %n, -1
  store i32 %i, ptr @pair
  %next = add i32 %i, %safe
  br label %loop
done:
  ret i32 %i
}

!0 = !{}
; check: before_loop:
; nextln: phi i32 [ 0, %entry ], [ 1, %side ]
; nextln: %certain = load
; nextln: %safe = load i32, ptr %second
; not: noundef
; check: body:
; nextln: %written
; nextln: %outside
; nextln: %overflows
