; RUN: opt
; PRINTS: 55

Given this function,

```c
long entry(void) { return 55; }
```

run

```sh
clang -S -emit-llvm entry.c
```

and you get:

~~~llvm
define i64 @entry() {
  ret i64 55
}
~~~

; Only the fence that holds IR is read.
; check: ret i64 55
; check: we read only the IR between the fences
; not: exit status
