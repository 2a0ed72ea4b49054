// RUN: opt --merge-ifs
// A record stops neither a merge nor a move. It keeps its value where that still reaches it.

#file = #llvm.di_file<"a.c" in "/">
#scope = #llvm.di_subprogram<name = "f", file = #file>
#x = #llvm.di_local_variable<scope = #scope, name = "x">

func.func @records(%c: i1, %x: i32, %y: i32) -> i32 {
  %five = llvm.mlir.constant(5 : i32) : i32
  llvm.intr.dbg.value #x = %five : i32
  %twice = llvm.add %x, %x : i32
  llvm.intr.dbg.value #x = %twice : i32
  %a = scf.if %c -> i32 {
    scf.yield %twice : i32
  } else {
    scf.yield %y : i32
  }
  llvm.intr.dbg.value #x = %a : i32
  %b = scf.if %c -> i32 {
    llvm.intr.dbg.value #x = %a : i32
    scf.yield %five : i32
  } else {
    scf.yield %a : i32
  }
  %sum = llvm.add %a, %b : i32
  llvm.intr.dbg.value #x = %sum : i32
  return %sum : i32
}

// The ifs merge. The two records whose values are no longer defined above them become undef.
// check: dbg.value #x = %five
// nextln: llvm.mlir.undef
// check: llvm.mlir.undef
// check: %a, %b = scf.if %c
// not: scf.if
// check: dbg.value #x = %sum
