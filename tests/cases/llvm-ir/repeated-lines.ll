; RUN: opt
; Each line starts as an earlier one does, and means something else.

define i32 @f(ptr %p, i64 %n) {
  %a = load i32, ptr %p
  %b = load i32, ptr %p
    , align 2
  %c = load i32, ptr %p, !noundef !0
  %d = load i32, ptr %p, !noundef !0
  %e = load i32, ptr %p, align 1
  %f = load i32, ptr %p, align 16
  %g = inttoptr i64 %n to ptr
  %h = inttoptr i64 %n to ptr
    addrspace(1)
  %i = add i32 %a, 7
  %j = add i32 %i, 7
  %k = add i32 %j, 70
  ret i32 %k
}

define i32 @g(i32 %"x y") {
  %i = add i32 %"x y", 7
  %j = add i32 %i, 7
  ret i32 %j
}

!0 = !{}

; check: %b = load i32, ptr %p, align 2
; check: %f = load i32, ptr %p, align 16
; check: %h = inttoptr i64 %n to ptr addrspace(1)
; check: %k = add i32 %j, 70
; check: %i = add i32 %"x y", 7
