$ clang -S -emit-llvm f.c
$ cat f.ll
; RUN: opt
$f = comdat any
define void @f() comdat { ret void }
$

; A shell's prompts are left out, but a comdat, which also starts with a dollar sign, is not.
; check: $$f = comdat any
; check: this is a prompt or a banner
; not: exit status
