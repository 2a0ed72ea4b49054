; RUN: opt --passes=sroa,mem2reg --report
; A verdict names instructions as LLVM IR does.

define ptr @kept(i1 %c, ptr %p, i64 %n) {
entry:
  %chosen = alloca i32
  %joined = alloca i32
  %copied = alloca i32
  %counted = alloca i32
  %either = select i1 %c, ptr %chosen, ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %copied, i64 %n, i1 false)
  %number = ptrtoint ptr %counted to i64
  br i1 %c, label %then, label %end
then:
  br label %end
end:
  %r = phi ptr [ %joined, %then ], [ %either, %entry ]
  ret ptr %r
}

; check: %chosen is kept: its address goes through select
; check: %joined is kept: its address goes through a phi
; check: %copied is kept: memcpy covers
; check: %counted is kept: its address is used by ptrtoint
