; The functions of math.h that give one part and store the other.
; PRINTS: -0.5 -2 0.625 4
@format = private constant [13 x i8] c"%g %g %g %d\0A\00"

declare i32 @printf(ptr, ...)
declare double @modf(double, ptr)
declare float @frexpf(float, ptr)

define i32 @main() {
  %whole = alloca double
  %exponent = alloca i32
  %a = call double @modf(double -2.5, ptr %whole)
  %b = load double, ptr %whole
  %fraction = call float @frexpf(float 10.0, ptr %exponent)
  %c = fpext float %fraction to double
  %d = load i32, ptr %exponent
  call i32 (ptr, ...) @printf(ptr @format, double %a, double %b, double %c, i32 %d)
  ret i32 0
}
