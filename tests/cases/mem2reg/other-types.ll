; RUN: opt --mem2reg

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.lifetime.start.p0(ptr)
declare ptr @llvm.launder.invariant.group.p0(ptr)

define double @same_size(ptr %p) {
  %x = alloca ptr
  store ptr %p, ptr %x
  %real = load double, ptr %x
  ret double %real
}

; The bytes that the store leaves alone are undef, and never poison.
define i32 @narrow_store(i8 %byte) {
  %x = alloca i32
  %second = getelementptr i8, ptr %x, i64 1
  store i8 %byte, ptr %second
  %all = load i32, ptr %x
  ret i32 %all
}

define float @fill(i8 %byte) {
  %x = alloca float
  call void @llvm.memset.p0.i64(ptr %x, i8 %byte, i64 4, i1 false)
  %r = load float, ptr %x
  ret float %r
}

define void @copies(ptr %in, ptr %out) {
  %first = alloca i64
  %second = alloca double
  call void @llvm.memcpy.p0.p0.i64(ptr %first, ptr align 4 %in, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %second, ptr %first, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %second, i64 8, i1 false)
  ret void
}

define i32 @harmless(i32 %a) {
  %x = alloca i32
  call void @llvm.lifetime.start.p0(ptr %x)
  %laundered = call ptr @llvm.launder.invariant.group.p0(ptr %x)
  store atomic i32 %a, ptr %laundered seq_cst, align 4
  %r = load atomic i32, ptr %x seq_cst, align 4
  ret i32 %r
}

; A load of the struct would lose its padding, and one of the i1 seven bits.
define void @kept(ptr %in, ptr %out) {
  %shaky = alloca i32
  %short = alloca i32
  %padded = alloca { i8, i32 }
  %flag = alloca i1
  store volatile i32 0, ptr %shaky
  store i64 0, ptr %short
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %padded, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %flag, i64 1, i1 false)
  ret void
}

; Accesses of another type become casts. The bytes around a narrow store are frozen, so they cannot poison it.
; not: alloca
; check: ptrtoint ptr %p to i64
; nextln: bitcast i64 %v to double
; not: alloca
; check: freeze i32 undef
; not: alloca
; check: @harmless
; nextln: ret i32 %a

; A volatile store, an overrun and copies of padding each keep a slot.
; check: %shaky = alloca
; nextln: %short = alloca
; nextln: %padded = alloca
; nextln: %flag = alloca
