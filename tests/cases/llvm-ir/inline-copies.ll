; The length of an inline copy or fill need not be a constant.
; RUN: opt --passes=

define void @f(ptr %target, ptr %source, i64 %length) {
  call void @llvm.memset.inline.p0.i64(ptr %target, i8 0, i64 8, i1 false)
  call void @llvm.memset.inline.p0.i64(ptr %target, i8 0, i64 %length, i1 false)
  call void @llvm.memcpy.inline.p0.p0.i64(ptr %target, ptr %source, i64 %length, i1 true)
  ret void
}

declare void @llvm.memset.inline.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.inline.p0.p0.i64(ptr, ptr, i64, i1)

; check: @llvm.memset.inline.p0.i64(ptr %target, i8 0, i64 8, i1 false)
; nextln: @llvm.memset.inline.p0.i64(ptr %target, i8 0, i64 %length, i1 false)
; nextln: @llvm.memcpy.inline.p0.p0.i64(ptr %target, ptr %source, i64 %length, i1 true)
