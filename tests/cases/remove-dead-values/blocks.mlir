// RUN: opt --remove-dead-values

// %junk goes round the loop for nothing. The loop itself stays, since it may never end.
func.func @cycle(%x: i32, %y: i32) -> i32 {
  cf.br ^head(%x, %y : i32, i32)
^head(%junk: i32, %kept: i32):
  %more = arith.addi %junk, %kept : i32
  cf.switch %kept : i32, [
    default: ^head(%more, %x : i32, i32),
    1: ^head(%kept, %y : i32, i32),
    2: ^exit(%kept, %more : i32, i32)
  ]
^exit(%result: i32, %lost: i32):
  return %result : i32
}

// What the unknown op passes is not known, so its target keeps its argument, and the known edge its value.
func.func @unknown_branch(%c: i1, %x: i32) {
  %twice = arith.addi %x, %x : i32
  cf.cond_br %c, ^odd, ^join(%twice : i32)
^odd:
  "my.jump"(%x)[^join] : (i32) -> ()
^join(%unused: i32):
  return
}

func.func @never_reached(%x: i32) {
  return
^lost(%a: i32):
  %itself = arith.addi %itself, %a : i32
  cf.br ^lost(%itself : i32)
}

llvm.func @accesses(%p: !llvm.ptr) {
  %plain = llvm.load %p : !llvm.ptr -> i32
  %volatile = llvm.load volatile %p : !llvm.ptr -> i32
  %atomic = llvm.load %p atomic acquire {alignment = 4 : i64} : !llvm.ptr -> i32
  llvm.return
}

// A value that only feeds itself goes. The target of an unknown branch keeps its argument.
// check: ^head(%kept: i32):
// not: %more
// check: ^exit(%result: i32):
// check: ^join(%unused: i32):
// check: ^lost:
// nextln: cf.br ^lost

// An unused load stays only if it is volatile or atomic.
// not: %plain
// check: llvm.load volatile
// nextln: atomic acquire
