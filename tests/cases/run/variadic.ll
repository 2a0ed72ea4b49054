; Variadic arguments lie where the System V ABI puts them: in saved registers while those last, then on the stack.
; RUN: run --entry=pair_in_registers
; RUN: run --entry=mixed
; RUN: run --entry=one_too_many
; RUN: run --entry=foreign_list
@format = constant [17 x i8] c"%d %.1f %d %.1f\0A\00"

; As clang does, this finds an i128 right after the first integer, with no gap for its alignment.
define i128 @second_saved(i32 %named, ...) {
  %list = alloca [24 x i8]
  call void @llvm.va_start.p0(ptr %list)
  %offset = load i32, ptr %list
  %field = getelementptr i8, ptr %list, i64 16
  %area = load ptr, ptr %field
  %first = getelementptr i8, ptr %area, i32 %offset
  %second = getelementptr i8, ptr %first, i64 8
  %value = load i128, ptr %second, align 8
  ret i128 %value
}

define i128 @pair_in_registers() {
  %value = call i128 (i32, ...) @second_saved(i32 0, i32 7, i128 9)
  ret i128 %value
}

; One register is left for the i128, so that goes on the stack, and the integer after it takes the register.
define i128 @print(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, ...) {
  %list = alloca [24 x i8]
  %copy = alloca [24 x i8]
  call void @llvm.va_start.p0(ptr %list)
  %wide = va_arg ptr %list, i128
  call void @llvm.va_copy.p0(ptr %copy, ptr %list)
  call i32 @vprintf(ptr @format, ptr %copy)
  ret i128 %wide
}

define i128 @mixed() {
  %wide = call i128 (i64, i64, i64, i64, i64, ...)
      @print(i64 0, i64 0, i64 0, i64 0, i64 0, i128 5, i32 1, double 2.5, i32 3, double 4.5)
  ret i128 %wide
}

define i32 @one_too_many(...) {
  %list = alloca [24 x i8]
  call void @llvm.va_start.p0(ptr %list)
  %value = va_arg ptr %list, i32
  ret i32 %value
}

; The program is right for a target that it does not name, so it is not accused.
define void @foreign_list(...) {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  ret void
}

declare i32 @vprintf(ptr, ptr)
declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_copy.p0(ptr, ptr)

; check: --entry=pair_in_registers
; nextln: 9
; check: --entry=mixed
; nextln: 1 2.5 3 4.5
; nextln: 5
; check: --entry=one_too_many
; nextln: this reads out of bounds
; check: --entry=foreign_list
; nextln: not supported
