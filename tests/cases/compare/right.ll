; RUN: compare original.mlir
define i32 @fib(i32 %n) {
entry:
  %trips = and i32 %n, 31
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %a = phi i32 [ 0, %entry ], [ %b, %body ]
  %b = phi i32 [ 1, %entry ], [ %sum, %body ]
  %more = icmp slt i32 %i, %trips
  br i1 %more, label %body, label %done
body:
  %sum = add i32 %a, %b
  %next = add i32 %i, 1
  br label %head
done:
  ret i32 %a
}

define i8 @partial(i1 %set, i8 %n) {
  %divisor = select i1 %set, i8 %n, i8 1
  %quotient = udiv i8 100, %divisor
  ret i8 %quotient
}

define double @half(double %x) {
  %result = fmul double %x, 0.5
  ret double %result
}

; A correct SSA form agrees, across languages, and may define a result that the original leaves undefined.
; check: @fib: agree
; check: @partial: agree
; check: @half: agree
; not: exit status
