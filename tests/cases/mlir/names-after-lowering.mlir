// Names that were in separate regions meet in one.
// RUN: opt --convert-scf-to-cf
func.func @twice(%c: i1, %t_1: i32) -> i32 {
  %t = scf.if %c -> i32 {
    %t = arith.addi %t_1, %t_1 : i32
    %0 = arith.muli %t, %t : i32
    scf.yield %0 : i32
  } else {
    %t = arith.subi %t_1, %t_1 : i32
    %0 = arith.muli %t, %t : i32
    scf.yield %0 : i32
  }
  return %t : i32
}

// Each %t gets a name of its own, and none takes the argument's name %t_1.
// check: %t = arith.addi %t_1, %t_1
// check: %t_2 = arith.subi %t_1, %t_1
// check: ^endif1(%t_3: i32):
