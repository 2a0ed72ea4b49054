; On an Apple machine a va_list is one pointer, a \01 name has an underscore, and isdigit reads a table.
; RUN: run
target triple = "arm64-apple-macosx14.0.0"

@format = constant [12 x i8] c"%d %.1f %d\0A\00"
@text = constant [6 x i8] c"done\0A\00"
@__stdoutp = external global ptr
@_DefaultRuneLocale = external global { [60 x i8], [256 x i32] }

define void @log(ptr %format, ...) {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %skipped = va_arg ptr %list, i32
  %rest = load ptr, ptr %list
  call i32 @vprintf(ptr %format, ptr %rest)
  ret void
}

define i32 @main() {
  %entry = getelementptr { [60 x i8], [256 x i32] }, ptr @_DefaultRuneLocale, i64 0, i32 1, i64 55
  %classes = load i32, ptr %entry
  %is_digit = and i32 %classes, 1024
  %random = call i32 @rand()
  call void (ptr, ...) @log(ptr @format, i32 0, i32 %is_digit, double 2.5, i32 %random)
  %stdout = load ptr, ptr @__stdoutp
  call i32 @"\01_fputs"(ptr @text, ptr %stdout)
  ret i32 0
}

declare i32 @rand()
declare i32 @vprintf(ptr, ptr)
declare i32 @"\01_fputs"(ptr, ptr)
declare void @llvm.va_start.p0(ptr)

; The digit's class has bit 1024, and 16807 is the first number of Apple's rand.
; check: 1024 2.5 16807
; nextln: done
