; RUN: compare original.mlir
; RUN: compare --entry=half original.mlir
define i32 @fib(i32 %n) {
entry:
  %trips = and i32 %n, 31
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %a = phi i32 [ 0, %entry ], [ %sum, %body ]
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
  %divisor = add i8 %n, 0
  %quotient = udiv i8 100, %divisor
  ret i8 %quotient
}

define double @half(double %x) {
  %result = call double asm "sqrtsd $1, $0", "=x,x"(double %x)
  ret double %result
}

; A wrong phi and new undefined behaviour each get a counterexample. Inline assembly gets no verdict.
; check: @fib: differ on %n = 2
; check: @partial: differ on %set = 0, %n = 0
; nextln: the candidate has undefined behaviour
; check: exit status 3
; check: @half: inconclusive
; check: exit status 4
