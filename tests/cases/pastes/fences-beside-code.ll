; RUN: opt --split-input-file

try this:
```define void @one_line() { ret void }```
or this:
```
define void @closed_early() {
  ret void
}```
