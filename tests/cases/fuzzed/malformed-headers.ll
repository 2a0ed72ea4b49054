; RUN: opt --split-input-file --verify-diagnostics

; expected-error @+1 {{not a valid data layout}}
target datalayout = "e7m:e-i64:64"

; -----

; expected-error @+1 {{at most one prefix}}
define void @f() prefix i32 1 prefix i32 2 {
  ret void
}

; -----

; expected-error @+1 {{needs a number or a name}}
! = !{}

; -----

declare ptr @pick()
; expected-error @+1 {{needs a resolver that is a function with a body}}
@chosen = ifunc void (), ptr @pick
