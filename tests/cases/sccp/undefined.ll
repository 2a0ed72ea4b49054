; What has no value, or none that all machines agree on, is not made a number.
; RUN: opt --sccp --report
declare void @use(...)
declare double @llvm.sin.f64(double)

define void @f(i1 %c, i32 %x) {
entry:
  %trap = sdiv i32 1, 0
  %wrapped = add nsw i8 127, 1
  %frozen = freeze i8 %wrapped
  %sine = call double @llvm.sin.f64(double 1.0)
  br i1 %c, label %left, label %join
left:
  br label %join
join:
  %some = phi i32 [ undef, %entry ], [ 7, %left ]
  %never.poison = phi i32 [ undef, %entry ], [ poison, %left ]
  %zero = phi double [ 0.0, %entry ], [ -0.0, %left ]
  %chosen = select i1 %c, i32 %some, i32 7
  call void (...) @use(i32 %trap, i8 %frozen, double %sine, i32 %chosen, i32 %never.poison, double %zero)
  ret void
}
; check: %frozen = freeze i8 poison
; check: @use(i32 %trap, i8 %frozen, double %sine, i32 7, i32 %never.poison, double %zero)
; check: did not fold %trap: this divides by zero
; check: did not fold %sine: machines may disagree
; check: did not fold %zero: 0.0 and -0.0 meet in it
