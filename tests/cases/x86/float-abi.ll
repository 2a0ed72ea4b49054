; `long double`, `fp128` and `half` pass between our code and the C compiler's in both directions: past the last
; register, as complex numbers, and as variable arguments. Each function here hands its arguments on to the driver.
; PRINTS: 1 2 3 4 5 6 7 0.1000000000000000000014 8 0.25
; PRINTS: 1.100000000000000000022
; PRINTS: 4 -3
; PRINTS: 1 2 3 4 5 6 7 8 9 10 11
; PRINTS: 21
; PRINTS: 7.75
; PRINTS: 55 1 2 3
; PRINTS: 1.5 3.5

@format = private constant [17 x i8] c"%Lg %Lg %Lg %Lg\0A\00"

declare x86_fp80 @c_spilled(i64, i64, i64, i64, i64, i64, i64, x86_fp80, i64, double)
declare { x86_fp80, x86_fp80 } @c_complex(x86_fp80, x86_fp80)
declare fp128 @c_vectors(half, fp128, half, fp128, half, fp128, half, fp128, half, fp128, half)
declare i32 @printf(ptr, ...)

define x86_fp80 @spilled(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g, x86_fp80 %x, i64 %h, double %y) {
  %same = call x86_fp80 @c_spilled(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g, x86_fp80 %x, i64 %h, double %y)
  %more = fadd x86_fp80 %same, 0xK3FFF8000000000000000
  ret x86_fp80 %more
}

define { x86_fp80, x86_fp80 } @rotated(x86_fp80 %real, x86_fp80 %imaginary) {
  %negated = fneg x86_fp80 %real
  %number = call { x86_fp80, x86_fp80 } @c_complex(x86_fp80 %imaginary, x86_fp80 %negated)
  ; A result that nothing reads must still leave the x87 stack.
  %unused = call { x86_fp80, x86_fp80 } @c_complex(x86_fp80 %real, x86_fp80 %real)
  ret { x86_fp80, x86_fp80 } %number
}

define half @vectors(half %a, fp128 %b, half %c, fp128 %d, half %e, fp128 %f, half %g, fp128 %h, half %i, fp128 %j, half %k) {
  %sum = call fp128 @c_vectors(half %a, fp128 %b, half %c, fp128 %d, half %e, fp128 %f, half %g, fp128 %h, half %i, fp128 %j, half %k)
  %narrow = fptrunc fp128 %sum to half
  ret half %narrow
}

define x86_fp80 @variadic(i64, i64, i64, i64, i64, i64, i64, ...) {
  %list = alloca [3 x i64]
  call void @llvm.va_start.p0(ptr %list)
  %first = va_arg ptr %list, x86_fp80
  %second = va_arg ptr %list, x86_fp80
  %difference = fsub x86_fp80 %first, %second
  ret x86_fp80 %difference
}

define private [3 x x86_fp80] @too_many_for_the_x87_stack() {
  ret [3 x x86_fp80] [x86_fp80 0xK3FFF8000000000000000, x86_fp80 0xK40008000000000000000, x86_fp80 0xK4000C000000000000000]
}

; In the loop, each sum overwrites the memory of the sum before it, which is still needed.
define void @fibonacci() {
entry:
  br label %loop
loop:
  %old = phi x86_fp80 [ 0xK00000000000000000000, %entry ], [ %new, %loop ]
  %new = phi x86_fp80 [ 0xK3FFF8000000000000000, %entry ], [ %sum, %loop ]
  %sum = fadd x86_fp80 %old, %new
  %is_small = fcmp olt x86_fp80 %new, 0xK4004C800000000000000
  br i1 %is_small, label %loop, label %done
done:
  %three = call [3 x x86_fp80] @too_many_for_the_x87_stack()
  %a = extractvalue [3 x x86_fp80] %three, 0
  %b = extractvalue [3 x x86_fp80] %three, 1
  %c = extractvalue [3 x x86_fp80] %three, 2
  call i32 (ptr, ...) @printf(ptr @format, x86_fp80 %new, x86_fp80 %a, x86_fp80 %b, x86_fp80 %c)
  ret void
}

define half @add_atomically(ptr %cell, half %addend) {
  %old = atomicrmw fadd ptr %cell, half %addend seq_cst
  ret half %old
}
