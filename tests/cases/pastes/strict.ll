; LLVM refuses this numbering. We say so, and with --strict we refuse it too.
; RUN: run
; RUN: run --strict
define i32 @main() {
  %2 = add i32 1, 1
  %1 = add i32 %2, 1
  ret i32 %1
}

; check: ==== run
; nextln: 3
; nextln: LLVM 22 itself would refuse this text
; check: ==== run --strict
; nextln: error: numbers must rise
; check: exit status 1
