; A later pass's remarks know a copied block by the number that it has in the callee.
; RUN: opt --inline --simplifycfg --report
declare void @g()

define internal void @maybe(i1 %0) {
  br i1 %0, label %7, label %8
7:
  call void @g()
  br label %8
8:
  ret void
}

define void @f() {
  call void @maybe(i1 false)
  ret void
}
; check: made this branch a jump to %8
; check: removed %7
