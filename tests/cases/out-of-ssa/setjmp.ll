; %old is needed after the second return, so %new must not overwrite it in a shared slot.
; RUN: opt --out-of-ssa
declare i32 @save(ptr) returns_twice
declare void @may_jump(ptr)

define i32 @f(ptr %buffer, i32 %x) {
entry:
  %old = mul i32 %x, 3
  %status = call i32 @save(ptr %buffer)
  %first = icmp eq i32 %status, 0
  br i1 %first, label %try, label %done
try:
  %new = add i32 %old, 1
  call void @may_jump(ptr %buffer)
  br label %done
done:
  %r = phi i32 [ %old, %entry ], [ %new, %try ]
  ret i32 %r
}
; check: call void @may_jump(ptr %buffer)
; nextln: store i32 %new, ptr %r.slot
