; A claim on an argument stays with its position: the first call is poison for a large %a, and the second is not.
; RUN: opt --gvn
declare void @use(...)

define void @f(i32 %a, i32 %b) {
  %first = call i32 @llvm.smax.i32(i32 range(i32 0, 4) %a, i32 %b)
  %second = call i32 @llvm.smax.i32(i32 range(i32 0, 4) %b, i32 %a)
  %plain = call i32 @llvm.umin.i32(i32 %a, i32 %b)
  %commuted = call i32 @llvm.umin.i32(i32 %b, i32 %a)
  call void (...) @use(i32 %second, i32 %commuted)
  ret void
}
; check: @use(i32 %second, i32 %plain)
