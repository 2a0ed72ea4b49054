; `&&` and `||` branch without a register, a known condition takes no test, and a result that one arm of a switch
; has computed is not reused in another.
; NATIVE: it reads errno, which the interpreter does not keep
; PRINTS: 1 0 0 1 3
; PRINTS: 7 -1 4000 104 9
; PRINTS: 3 -nan 33

@numbers = private constant [16 x i8] c"%d %d %d %d %d\0A\00"
@roots = private constant [10 x i8] c"%g %g %d\0A\00"
@table = private constant [4 x i32] [i32 6, i32 7, i32 8, i32 9]

declare i32 @printf(ptr, ...)
declare double @sqrt(double)
declare ptr @__errno_location()

define i32 @both_or_third(i32 %a, i32 %b, i1 %c) {
entry:
  %first = icmp sgt i32 %a, 0
  br i1 %first, label %and.rhs, label %and.end
and.rhs:
  %low = and i32 %b, 256
  %second = icmp ne i32 %low, 0
  br label %and.end
and.end:
  %both = phi i1 [ false, %entry ], [ %second, %and.rhs ]
  br i1 %both, label %or.end, label %or.rhs
or.rhs:
  br label %or.end
or.end:
  %either = phi i1 [ true, %and.end ], [ %c, %or.rhs ]
  br i1 %either, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

; The two decisions lead to each other.
define i32 @circle(i1 %start) {
entry:
  br label %one
one:
  %p = phi i1 [ %start, %entry ], [ false, %two ]
  br i1 %p, label %two, label %out
two:
  %q = phi i1 [ true, %one ], [ false, %never ]
  br i1 %q, label %one, label %never
never:
  br label %two
out:
  br i1 true, label %three, label %dead
three:
  ret i32 3
dead:
  switch i1 %start, label %three [ i1 true, label %three ]
}

define i32 @clusters(i32 %x) {
entry:
  switch i32 %x, label %other [
    i32 1, label %low  i32 2, label %low  i32 3, label %low  i32 4, label %low
    i32 1000, label %high  i32 1001, label %high  i32 1002, label %high  i32 1003, label %high
  ]
other:
  %position = sub i32 %x, 1000
  ret i32 %position
low:
  %negated = sub i32 0, %x
  ret i32 %negated
high:
  %times = mul i32 %x, 4
  ret i32 %times
}

; Only a sum that cannot wrap may be split.
define i32 @wrapping_index(i32 %i) {
  %wraps = add i32 %i, -2147483647
  %less = sub nsw i32 %wraps, 1
  %more = add nsw i32 %less, 1
  %index = sext i32 %more to i64
  %address = getelementptr i32, ptr @table, i64 %index
  %value = load i32, ptr %address
  ret i32 %value
}

define i32 @main() {
  %a = call i32 @both_or_third(i32 1, i32 256, i1 false)
  %b = call i32 @both_or_third(i32 1, i32 255, i1 false)
  %c = call i32 @both_or_third(i32 0, i32 256, i1 false)
  %d = call i32 @both_or_third(i32 0, i32 0, i1 true)
  %e = call i32 @circle(i1 true)
  call i32 (ptr, ...) @printf(ptr @numbers, i32 %a, i32 %b, i32 %c, i32 %d, i32 %e)
  %f = call i32 @wrapping_index(i32 -2147483648)
  %g = call i32 @clusters(i32 1)
  %h = call i32 @clusters(i32 1000)
  %i = call i32 @clusters(i32 1104)
  %small = call i32 @clusters(i32 9)
  %j = add i32 %small, 1000
  call i32 (ptr, ...) @printf(ptr @numbers, i32 %f, i32 %g, i32 %h, i32 %i, i32 %j)
  %three = call double @sqrt(double 9.0)
  %none = call double @sqrt(double -1.0)
  %errno = call ptr @__errno_location()
  %domain = load i32, ptr %errno
  call i32 (ptr, ...) @printf(ptr @roots, double %three, double %none, i32 %domain)
  ret i32 0
}
