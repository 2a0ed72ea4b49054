; A small diamond becomes a select. A division does not run early, and a constant phi is threaded past its branch.
; RUN: opt --simplifycfg --report
declare void @work()

define i32 @small(i32 %a, i1 %c) {
entry:
  br i1 %c, label %bump, label %join
bump:
  %more = add nsw i32 %a, 1
  br label %join
join:
  %r = phi i32 [ %more, %bump ], [ %a, %entry ]
  ret i32 %r
}

define i32 @guarded(i32 %a, i32 %b) {
entry:
  %zero = icmp eq i32 %b, 0
  br i1 %zero, label %join, label %divide
divide:
  %q = udiv i32 %a, %b
  br label %join
join:
  %r = phi i32 [ 0, %entry ], [ %q, %divide ]
  ret i32 %r
}

define void @both(i1 %first, ptr %p) {
entry:
  br i1 %first, label %second, label %test
second:
  %flag = load i1, ptr %p
  br label %test
test:
  %both = phi i1 [ false, %entry ], [ %flag, %second ]
  br i1 %both, label %then, label %done
then:
  call void @work()
  br label %done
done:
  ret void
}

define void @spin() {
entry:
  br label %one
one:
  br label %other
other:
  br label %one
}
; check: %r = select i1 %c, i32 %more, i32 %a
; check: br i1 %zero, label %join, label %divide
; check: br i1 %first, label %second, label %done
; check: br i1 %flag, label %then, label %done
; check: @spin
; check: br label
; check: br label
