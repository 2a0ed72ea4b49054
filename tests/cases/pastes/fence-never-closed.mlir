// RUN: opt

Here is what I have so far:
```mlir
func.func @f() { return }
