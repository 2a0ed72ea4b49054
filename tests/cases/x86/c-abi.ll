; What clang makes of C's calls: structs in registers and in memory, wide integers and variable arguments.
; PRINTS: 11 22 33 44, 1 2 3 4
; PRINTS: 4.5 2.5
; PRINTS: 5 7
; PRINTS: 1 two 3.5 4 5 6 7 8.5
; PRINTS: 1.5 2 3.5 4 5.5 6 7.5 8 9.5 10 11.5 12 13.5 14 15.5 16 17.5 18, 1.5

%struct.Big = type { i64, i64, i64, i32 }

@pair = private constant [8 x i8] c"%g %d%s\00"
@one = private constant [4 x i8] c"%g\0A\00"
@space = private constant [2 x i8] c" \00"
@comma = private constant [3 x i8] c", \00"

declare void @add_ten_times(ptr sret(%struct.Big), ptr byval(%struct.Big), ptr byval(%struct.Big))
declare i32 @printf(ptr, ...)
declare i32 @vprintf(ptr, ptr)
declare i128 @wide_in_c(i64, i64, i64, i64, i64, i128, i64, i128)

define void @times_eleven(ptr sret(%struct.Big) %result, ptr byval(%struct.Big) align 8 %big) {
  call void @add_ten_times(ptr sret(%struct.Big) %result, ptr byval(%struct.Big) align 8 %big, ptr byval(%struct.Big) align 8 %big)
  store i64 -1, ptr %big
  ret void
}

define <2 x float> @shear(<2 x float> %point) {
  %x = extractelement <2 x float> %point, i32 0
  %y = extractelement <2 x float> %point, i32 1
  %sum = fadd float %x, %y
  %sheared = insertelement <2 x float> %point, float %sum, i32 0
  ret <2 x float> %sheared
}

; With one register left, the first i128 goes on the stack whole, and the i64 after it takes the register.
define i128 @wide(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i128 %x, i64 %f, i128 %y) {
  %result = call i128 @wide_in_c(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i128 %y, i64 %f, i128 %x)
  ret i128 %result
}

define void @say(ptr %format, ...) {
  %list = alloca [24 x i8], align 16
  call void @llvm.va_start.p0(ptr %list)
  %count = call i32 @vprintf(ptr %format, ptr %list)
  call void @llvm.va_end.p0(ptr %list)
  ret void
}

define void @pairs(i32 %count, ...) {
entry:
  %list = alloca [24 x i8], align 16
  %copy = alloca [24 x i8], align 16
  call void @llvm.va_start.p0(ptr %list)
  call void @llvm.va_copy.p0(ptr %copy, ptr %list)
  br label %loop
loop:
  %left = phi i32 [ %count, %entry ], [ %less, %loop ]
  %real = va_arg ptr %list, double
  %whole = va_arg ptr %list, i32
  %less = sub i32 %left, 1
  %more = icmp sgt i32 %less, 0
  %end = select i1 %more, ptr @space, ptr @comma
  call i32 (ptr, ...) @printf(ptr @pair, double %real, i32 %whole, ptr %end)
  br i1 %more, label %loop, label %done
done:
  %first = va_arg ptr %copy, double
  call i32 (ptr, ...) @printf(ptr @one, double %first)
  ret void
}

declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_end.p0(ptr)
declare void @llvm.va_copy.p0(ptr, ptr)
