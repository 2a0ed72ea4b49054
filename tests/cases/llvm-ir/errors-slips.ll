; One slip gives one error, which names its cause and its cure.
; RUN: opt --split-input-file
define i32 @f(i32 %n, i1 %c, ptr %p) {
  %x = add i32 %n, 1
  %x = add i32 %x, 2
  ret i32 %x
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
entry:
  %x = add i32 %n, 1
next:
  ret i32 %x
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
  %x = add i32 %n, 1
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
entry:
  br label %entry
}
; -----
%x = add i32 1, 2
ret i32 %x
; -----
@s = constant [3 x i8] c“hi\00”
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
  ...
  ret i32 0
}
; -----
attributes #0 = { noinline ... }
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
  %x = laod i32, ptr %p
  ret i32 %x
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
  return i32 0
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
  %total = add i32 %n, 1
  %x = add i32 %totl, %totl
  ret i32 %totl
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
  br label %exti
exit:
  ret i32 0
}
; -----
declare i32 @printf(ptr, ...)
define i32 @f(i32 %n, i1 %c, ptr %p) {
  %x = call i32 (ptr, ...) @pritnf(ptr %p)
  ret i32 %x
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
  %x = add i64 %n, 1
  ret i32 0
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
  %x = add i32 %p, 1
  ret i32 %x
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
  %x = add %n, 1
  ret i32 %x
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
  %x = add i32 %n, i32 1
  ret i32 %x
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
  %x = add i32 n, 1
  ret i32 %x
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
  %x = %n
  ret i32 %x
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
  %x = store i32 1, ptr %p
  ret i32 0
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
  %x = load ptr %p
  ret i32 %x
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
  %x = icmp lt i32 %n, 1
  ret i32 0
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
  %x = fadd double 1, 2.0
  ret i32 0
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
  %x = add i32 %n,
  ret i32 %x
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
  br %exit
exit:
  ret i32 0
}
; -----
@g = global i32 0
define i32 @f(i32 %n, i1 %c, ptr %p) {
  ret i32 @g
}
; -----
@s = constant [2 x i8] c"hi\00"
; -----
@a = global [3 x i32] [i32 1, i32 2]
; -----
@g = global i32
@h = global i32 0
; -----
define i32 @open() {
  ret i32 0

define i32 @f(i32 %n, i1 %c, ptr %p) {
  ret i32 0
}
; -----
define void @f() nounwnd {
  ret void
}
; -----
%list = type { i32, %list }
; -----
%point = type { i32 }
define i32 @f(i32 %n, i1 %c, ptr %p) {
  %a = alloca %piont
  ret i32 0
}
define i32 @g() {
  %a = alloca %piont
  ret i32 0
}
; -----
!0 = !{i32 1
!1 = !{}
; -----
@g = global i8388609 0
