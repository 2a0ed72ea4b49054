; The interpreter's C library must print what the real one does.
; PRINTS: -42|  -42|-42  |-0042|+007||4294967295
; PRINTS: 0xff|0XFF|010|-56|-5000000000|1   |%
; PRINTS: 0.125000|2|-0001.50|1.234500e+03|+0.0E+00|inf
; PRINTS: 100000|1e+06|0.0001|1e-05|1.00000|1e+03
; PRINTS: 6|123abc|6|   b|1616|bc|!
; PRINTS: aABbcCd|1045618677|5
@s0 = constant [32 x i8] c"%d|%5d|%-5d|%05d|%+.3d|%.0d|%u\0A\00"
@s1 = constant [30 x i8] c"%#x|%#X|%#o|%hhd|%lld|%*d|%%\0A\00"
@s2 = constant [28 x i8] c"%f|%.0f|%08.2f|%e|%+.1E|%f\0A\00"
@s3 = constant [22 x i8] c"%g|%g|%g|%g|%#g|%.3g\0A\00"
@s4 = constant [3 x i8] c"%d\00"
@s5 = constant [4 x i8] c"abc\00"
@s6 = constant [27 x i8] c"%d|%s|%zu|%4.1s|%ld|%s|%c\0A\00"
@s7 = constant [10 x i8] c"%s|%d|%g\0A\00"
@letters = global [8 x i8] c"cBaCbAd\00"

define i32 @main() {
  call i32 (ptr, ...) @printf(ptr @s0, i32 -42, i32 -42, i32 -42, i32 -42, i32 7, i32 0, i32 -1)
  call i32 (ptr, ...) @printf(ptr @s1, i32 255, i32 255, i32 8, i32 200, i64 -5000000000, i32 -4, i32 1)
  call i32 (ptr, ...) @printf(ptr @s2, double 0.125, double 2.5, double -1.5, double 1234.5, double 0.0, double 0x7FF0000000000000)
  call i32 (ptr, ...) @printf(ptr @s3, double 1.0e5, double 1.0e6, double 1.0e-4, double 1.0e-5, double 1.0, double 999.5)
  %text = call ptr @malloc(i64 4)
  %wanted = call i32 (ptr, i64, ptr, ...) @snprintf(ptr %text, i64 4, ptr @s4, i32 123456)
  %longer = call ptr @realloc(ptr %text, i64 16)
  call ptr @strcat(ptr %longer, ptr @s5)
  %length = call i64 @strlen(ptr %longer)
  %tail = call ptr @strchr(ptr %longer, i32 98)
  %end = alloca ptr
  %number = call i64 @strtol(ptr %longer, ptr %end, i32 11)
  %rest = load ptr, ptr %end
  call i32 (ptr, ...) @printf(ptr @s6, i32 %wanted, ptr %longer, i64 %length, ptr %tail, i64 %number, ptr %rest, i32 33)
  call void @free(ptr %longer)
  call void @qsort(ptr @letters, i64 7, i64 1, ptr @ignoring_case)
  call void @srand(i32 7)
  %random = call i32 @rand()
  %root = call double @hypot(double 3.0, double 4.0)
  call void (ptr, ...) @say(ptr @s7, ptr @letters, i32 %random, double %root)
  ret i32 0
}

define i32 @ignoring_case(ptr %left, ptr %right) {
  %a = load i8, ptr %left
  %b = load i8, ptr %right
  %small_a = or i8 %a, 32
  %small_b = or i8 %b, 32
  %gap = sub i8 %small_a, %small_b
  %order = sext i8 %gap to i32
  ret i32 %order
}

define void @say(ptr %format, ...) {
  %list = alloca [3 x i64]
  call void @llvm.va_start.p0(ptr %list)
  call i32 @vprintf(ptr %format, ptr %list)
  ret void
}

declare i32 @printf(ptr, ...)
declare i32 @vprintf(ptr, ptr)
declare i32 @snprintf(ptr, i64, ptr, ...)
declare ptr @malloc(i64)
declare ptr @realloc(ptr, i64)
declare void @free(ptr)
declare ptr @strcat(ptr, ptr)
declare i64 @strlen(ptr)
declare ptr @strchr(ptr, i32)
declare i64 @strtol(ptr, ptr, i32)
declare void @qsort(ptr, i64, i64, ptr)
declare void @srand(i32)
declare i32 @rand()
declare double @hypot(double, double)
declare void @llvm.va_start.p0(ptr)
