; Inlining is offered for the slot that it frees, and not for the one whose address the callee keeps.
; RUN: opt --sroa --mem2reg --report
@last = global ptr null

define void @clear(ptr %cell) {
  store i32 0, ptr %cell
  ret void
}

define void @remember(ptr %cell) {
  store ptr %cell, ptr @last
  ret void
}

define i32 @f() {
  %freed = alloca i32
  %stuck = alloca i32
  call void @clear(ptr %freed)
  call void @remember(ptr %stuck)
  %r = load i32, ptr %freed
  ret i32 %r
}
; check: passed to @clear
; check: run inline
; check: passed to @remember
; not: run inline
