; The triple alone gives pointers 32 bits, which the interpreter does not model.
; RUN: run
target triple = "i686-unknown-linux-gnu"

define i32 @main() {
  ret i32 0
}

; check: error: not supported
; sameln: pointers have 32 bits
