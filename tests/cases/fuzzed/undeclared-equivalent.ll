; RUN: opt --split-input-file --verify-diagnostics
; Only a function has a local equivalent, so a symbol that is not declared must be one.

@table = constant ptr dso_local_equivalent @method

; -----

@number = global i32 0
; expected-error @+1 {{needs a function, which @number is not}}
@table = constant ptr dso_local_equivalent @number
