; RUN: opt
; LLVM reads the target only at the top of a file.

%pair = type { i32, i32 }
target triple = "x86_64-pc-linux-gnu"
@origin = global %pair zeroinitializer
source_filename = "pair.c"
