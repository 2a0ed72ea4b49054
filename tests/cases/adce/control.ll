; A branch stays if a phi or an effect depends on it, or if it decides whether an irreducible loop ends.
; RUN: opt --adce --report
define i32 @f(i32 %x, i1 %a, i1 %b) {
entry:
  switch i32 %x, label %choose [ i32 1, label %idle ]
idle:
  %unused = mul i32 %x, %x
  br label %choose
choose:
  br i1 %a, label %empty, label %join
empty:
  br label %join
join:
  %r = phi i32 [ 1, %empty ], [ 2, %choose ]
  br i1 %a, label %left, label %right
left:
  br label %right
right:
  br i1 %b, label %left, label %done
done:
  ret i32 %r
}
; check: entry:
; nextln: br label %choose
; check: br i1 %a, label %empty, label %join
; check: br i1 %b, label %left, label %done
