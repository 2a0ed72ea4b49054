; RUN: opt --sroa

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)

; The declared type does not matter. The bytes that nothing reads get no copy.
define ptr @bytes(ptr %in) {
  %x = alloca [40 x i8], align 16
  call void @llvm.memcpy.p0.p0.i64(ptr %x, ptr align 16 %in, i64 40, i1 false)
  %field = getelementptr i8, ptr %x, i64 24
  %r = load ptr, ptr %field
  ret ptr %r
}

define void @padding(ptr %in, ptr %out) {
  %x = alloca { i16, float }
  call void @llvm.memcpy.p0.p0.i64(ptr %x, ptr %in, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %x, i64 8, i1 false)
  ret void
}

; A load of two fields at once is cut between them.
define <2 x float> @overlap(float %a) {
  %x = alloca { float, float, float }
  call void @llvm.memset.p0.i64(ptr %x, i8 0, i64 12, i1 false)
  %second = getelementptr { float, float, float }, ptr %x, i32 0, i32 1
  store float %a, ptr %second
  %both = load <2 x float>, ptr %x
  ret <2 x float> %both
}

define { i8, [2 x i32] } @as_a_value({ i8, [2 x i32] } %in) {
  %x = alloca { i8, [2 x i32] }
  store { i8, [2 x i32] } %in, ptr %x
  %out = load { i8, [2 x i32] }, ptr %x
  ret { i8, [2 x i32] } %out
}

define i32 @long_array_inside(i32 %a) {
  %x = alloca { i32, [17 x i32] }
  call void @llvm.memset.p0.i64(ptr %x, i8 1, i64 72, i1 false)
  store i32 %a, ptr %x
  %last = getelementptr { i32, [17 x i32] }, ptr %x, i32 0, i32 1, i32 16
  %r = load i32, ptr %last
  ret i32 %r
}

; Each element moves up by one, so all are read before any is written.
define i16 @copy_within(i16 %a, i16 %b) {
  %x = alloca i16, i32 3
  %second = getelementptr i16, ptr %x, i64 1
  %third = getelementptr i16, ptr %second, i64 1
  store i16 %a, ptr %x
  store i16 %b, ptr %second
  call void @llvm.memmove.p0.p0.i64(ptr %second, ptr %x, i64 4, i1 false)
  %r = load i16, ptr %third
  ret i16 %r
}

define void @kept(i64 %i) {
  %long = alloca [17 x i32]
  %computed = alloca { i8, [2 x i8] }
  %overrun = alloca [2 x i8]
  store [17 x i32] zeroinitializer, ptr %long
  %any = getelementptr { i8, [2 x i8] }, ptr %computed, i32 0, i32 1, i64 %i
  store i8 0, ptr %any
  %before = getelementptr i8, ptr %overrun, i64 -1
  store i16 0, ptr %before
  ret void
}

; Only the bytes that are read get a slot, a copy keeps its padding, and a wide load is cut between fields.
; check: @bytes
; nextln: %x.24 = alloca ptr
; not: alloca
; check: @padding
; check: %x.2 = alloca <2 x i8>
; check: @overlap
; nextln: %x.0 = alloca float
; nextln: %x.4 = alloca float
; not: alloca
; check: @as_a_value

; A long array is split where it is accessed. An overlapping copy reads its second element before it overwrites that element.
; check: %x.68 = alloca i32
; check: @copy_within
; check: load i16, ptr %x.2
; check: store i16 %v_4, ptr %x.2

; A store of a whole long array, a computed index and an overrun each keep a slot whole.
; check: %long = alloca
; nextln: %computed = alloca
; nextln: %overrun = alloca
