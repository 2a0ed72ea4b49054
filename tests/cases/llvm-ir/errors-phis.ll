; The rules for phis, and for the dominance of what they take.
; RUN: opt --split-input-file
define i32 @f(i32 %n, i1 %c, ptr %p) {
entry:
  br i1 %c, label %left, label %join
left:
  %x = add i32 %n, 1
  br label %join
join:
  %r = phi i32 [ %x, %left ]
  ret i32 %r
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
entry:
  br i1 %c, label %left, label %join
left:
  %x = add i32 %n, 1
  br label %join
join:
  %r = phi i32 [ %x, %left ], [ 0, %join ]
  ret i32 %r
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
entry:
  br i1 %c, label %left, label %join
left:
  %x = add i32 %n, 1
  br label %join
join:
  %r = phi i32 [ %x, %left ], [ %x, %entry ]
  ret i32 %r
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
entry:
  br i1 %c, label %left, label %join
left:
  %x = add i32 %n, 1
  br label %join
join:
  ret i32 %x
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
entry:
  br i1 %c, label %left, label %join
left:
  %x = add i32 %n, 1
  br label %join
join:
  %y = add i32 %n, 2
  %r = phi i32 [ %x, %left ], [ 0, %entry ]
  ret i32 %r
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
  %r = phi i32 [ 0, %0 ]
  ret i32 %r
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
entry:
  br i1 %c, label %join, label %join
join:
  %r = phi i32 [ 1, %entry ], [ 2, %entry ]
  ret i32 %r
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
entry:
  br i1 %c, label %join, label %join
join:
  %r = phi i32 [ 1, %entry ]
  ret i32 %r
}
; -----
declare i32 @g()
define i32 @f() personality ptr @g {
  %a = invoke i32 @g() to label %ok unwind label %pad
ok:
  ret i32 %a
pad:
  %e = landingpad i8 cleanup
  ret i32 %a
}

; Each section is refused for its own reason.
; check: this phi has no entry for %entry, which is a predecessor of %join
; check: this phi has an entry for %join, which is not a predecessor of %join
; check: did you mean %entry, which has no entry?
; check: the definition of %x does not dominate the end of %entry
; check: the definition of %x does not dominate this use
; check: a phi must come before all other instructions of its block
; check: the entry block has no predecessors, so it cannot have a phi
; check: this phi has two different values for %entry
; check: this phi has 1 entry for %entry, but 2 edges from there
; check: the definition of %a does not dominate this use
