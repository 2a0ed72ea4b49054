$ clang -S -emit-llvm f.c
$ cat f.ll
; RUN: opt
$f = comdat any
define void @f() comdat { ret void }
$
