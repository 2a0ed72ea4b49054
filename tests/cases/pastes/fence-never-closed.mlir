// RUN: opt

Here is what I have so far:
```mlir
func.func @f() { return }

// A fence that is never closed runs to the end of the text.
// check: func.func @f()
// check: this is a fence of Markdown
// not: exit status
