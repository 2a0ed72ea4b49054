; Each section has one slip, and gets one error with its cause and its cure.
; RUN: opt --split-input-file

define void @f() {
  [...]
}
; -----
define void @f() {
  // nothing
  ret void
}
; -----
declare void @f(&lt;2 x i32&gt;)
; -----
@a = constant [1 x i8] c"a”
@b = constant [1 x i8] c"b"
; -----
@a = constant [1 x i8] c"a”
; -----
define i32 @f() {
  ; ...
  ret i32 %x
}
; -----
define int @f() {
  ret int 0
}
; -----
define void @f() {
  %x = i32 5
  ret void
}
; -----
defin void @f() {
  ret void
}
; -----
define void @f() {
  %s = alloca %struct.S
  ret void
}
; -----
declare void @f()
define void @f() { ret void }
; -----
@llvm.global_ctors = appending global [1 x { i32, ptr }] [{ i32, ptr } { i32 1, ptr null }]
; -----
@g = global i64 mul (i64 1, i64 2)
; -----
define i64 @f() {
  ret i64 sdiv (i64 1, i64 0)
}
// -----
%c = arith.constant 1 : i32
return %c : i32
// -----
^start:
  return
// -----
func.func @f(%a: i64) -> i32 {
  %x = arith.addi %a, %a : i32
  %y = arith.addi %a, %x : i32
  return %y : i32
}
// -----
[1mfunc.func[0m private @f()

// check: a part of the text has been left out here
// check: in LLVM IR a comment starts
// check: this is HTML
// check: has curled this quote
// check: has curled this quote
// check: if text was left out here
// check: did you mean i32?
// check: LLVM IR has no copy
// check: did you mean define?
// check: its layout matters
// check: delete the `declare`
// check: has three fields
// check: mul cannot be part of an operand
// check: sdiv cannot be part of an operand
// check: outside any function
// check: outside any function
// check: %a has type i64, but is used as i32
// not: error: %a
// check: a terminal's code for a colour
