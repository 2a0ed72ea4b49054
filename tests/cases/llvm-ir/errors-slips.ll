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

; Each section's error is listed, with the guess that it makes at a misspelt name.
; check: %x is defined twice
; check: the block %entry has no terminator
; check: the entry block has no terminator
; check: br branches to %entry, but an entry block has no predecessors
; check: this code is outside any function
; check: expected a string, found '“'
; check: expected an instruction, found '...'
; check: expected '}', found '...'
; check: there is no instruction 'laod'
; check: did you mean load?
; check: there is no instruction 'return'
; check: did you mean ret?
; check: %totl is not defined in this function
; check: did you mean %total?
; check: there is no block %exti in this function
; check: did you mean %exit?
; check: @pritnf is not declared
; check: did you mean @printf?
; check: %n is used as i64, but it is i32
; check: %p is used as i32, but it is ptr
; check: expected a type before the value %n
; check: expected a value, found 'i32'
; check: expected a value, found 'n'
; check: did you mean %n?
; check: expected an instruction, found '%n'
; check: this instruction gives no value, so it cannot define %x
; check: a ptr does not say what it points at, so a type must come first
; check: expected a comparison, found 'lt'
; check: 1 is not a constant of type double
; check: expected a value after this
; check: expected label or i1, found '%exit'
; check: @g is an address, of type ptr, not i32
; check: this string has the type [3 x i8], not [2 x i8]
; check: [3 x i32] has 3 members, not 2
; check: expected an initial value after this
; check: this '{' is never closed: a '}' must end the function
; check: expected '{', found 'nounwnd'
; check: did you mean nounwind?
; check: a struct cannot hold itself, only a pointer to itself
; check: the type %piont is not defined
; check: did you mean %point?
; check: this '{' is never closed
; check: an integer type has from 1 to 8388608 bits
