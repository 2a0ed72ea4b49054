; The op that stays keeps only the flags and the metadata that the one that goes had too.
; RUN: opt --gvn
declare void @use(...)

define void @f(i32 %x, i32 %y, ptr %p, float %f, i1 %c) {
entry:
  %sum = add nuw nsw i32 %x, %y
  %sum.2 = add nsw i32 %y, %x
  %less = icmp samesign ult i32 %x, %y
  %less.2 = icmp ugt i32 %y, %x
  %field = getelementptr inbounds i8, ptr %p, i32 %x
  %field.2 = getelementptr i8, ptr %p, i32 %x
  %square = fmul nnan float %f, %f
  %square.2 = fmul float %f, %f
  %next = load ptr, ptr %p, !nonnull !0, !noundef !0
  %next.2 = load ptr, ptr %p, !noundef !0
  br i1 %c, label %left, label %join
left:
  br label %join
join:
  %number = phi nnan float [ %f, %entry ], [ 1.0, %left ]
  %any = phi float [ %f, %entry ], [ 1.0, %left ]
  %maybe = phi i32 [ %x, %entry ], [ undef, %left ]
  call void (...) @use(i32 %sum.2, i1 %less.2, ptr %field.2, float %square.2, ptr %next.2, float %any, i32 %maybe)
  ret void
}

!0 = !{}
; check: %sum = add nsw i32 %x, %y
; nextln: %less = icmp ult
; nextln: %field = getelementptr i8
; nextln: %square = fmul float
; nextln: %next = load ptr, ptr %p
; not: nonnull
; sameln: !noundef
; check: @use(i32 %sum, i1 %less, ptr %field, float %square, ptr %next, float %any, i32 %maybe)
