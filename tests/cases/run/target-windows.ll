; On Windows a long has 32 bits, rand stays below 32768, and the headers define printf by a common function.
; RUN: run
target triple = "x86_64-pc-windows-msvc"

@format = constant [17 x i8] c"%ld %ld %I64d %d\00"
@large = constant [11 x i8] c"9999999999\00"

define linkonce_odr i32 @printf(ptr %format, ...) {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %arguments = load ptr, ptr %list
  %stdout = call ptr @__acrt_iob_func(i32 1)
  %length = call i32 @__stdio_common_vfprintf(i64 0, ptr %stdout, ptr %format, ptr null, ptr %arguments)
  ret i32 %length
}

define i32 @main() {
  %clamped = call i32 @strtol(ptr @large, ptr null, i32 10)
  %seven = call i32 @labs(i32 -7)
  %random = call i32 @rand()
  call i32 (ptr, ...) @printf(ptr @format, i32 %clamped, i32 %seven, i64 -5000000000, i32 %random)
  ret i32 0
}

declare i32 @strtol(ptr, ptr, i32)
declare i32 @labs(i32)
declare i32 @rand()
declare ptr @__acrt_iob_func(i32)
declare i32 @__stdio_common_vfprintf(i64, ptr, ptr, ptr, ptr)
declare void @llvm.va_start.p0(ptr)

; check: 2147483647 7 -5000000000 41
