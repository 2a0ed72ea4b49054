; RUN: opt
; LLVM reads the target only at the top of a file.

%pair = type { i32, i32 }
target triple = "x86_64-pc-linux-gnu"
@origin = global %pair zeroinitializer
source_filename = "pair.c"

; The triple and the file name move above every definition, with a note.
; check: target triple
; nextln: source_filename
; check: %pair = type
; check: we move this to the top
