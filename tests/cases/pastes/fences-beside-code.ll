; RUN: opt --split-input-file

try this:
```define void @one_line() { ret void }```
or this:
```
define void @closed_early() {
  ret void
}```

; A fence may share its line with code, and each fenced block is a module of its own.
; check: define void @one_line()
; check: define void @closed_early()
; not: exit status
