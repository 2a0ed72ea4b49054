; RUN: opt
; PRINTS: 86

@cell = global i32 0

define i64 @entry() {
start:
  br label %next
next:
  %ten_doubles = phi i64 [ mul (i64 ptrtoint (double* getelementptr (double, double* null, i32 1) to i64), i64 10), %start ]
  %sum = add i64 %ten_doubles, add (i64 zext (i1 icmp ne (i32* @cell, i32* null) to i64), i64 3)
  %total = add i64 %sum, select (i1 icmp eq (i32 1, i32 2), i64 0, i64 mul (i64 1, i64 2))
  ret i64 %total
}

; Constant expressions that LLVM has dropped become instructions in the entry block, even for a phi.
; check: start:
; nextln: %mul = mul i64 ptrtoint
; check: %select = select
; nextln: br label %next
; check: phi i64 [ %mul, %start ]
