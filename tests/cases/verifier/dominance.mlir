// RUN: opt
func.func @one_arm(%c: i1) -> i32 {
  cf.cond_br %c, ^then, ^else
^then:
  %x = arith.constant 1 : i32
  cf.br ^join
^else:
  cf.br ^join
^join:
  return %x : i32
}

func.func @too_early() -> i32 {
  %sum = arith.addi %late, %late : i32
  %late = arith.constant 1 : i32
  return %sum : i32
}

func.func @own_result(%c: i1) {
  %r = scf.if %c -> i1 {
    scf.yield %r : i1
  } else {
    scf.yield %c : i1
  }
  return
}

func.func @from_a_nested_region(%c: i1) {
  scf.if %c {
    %inner = arith.constant true
  }
  cf.assert %inner, "gone"
  return
}

func.func @unreachable_code_may_use_anything(%c: i1) {
  return
^nowhere:
  %loop = arith.andi %loop, %c : i1
  cf.br ^nowhere
}

// Each of the first four functions gets one error with its own explanation. Unreachable code gets none.
// check: %x does not dominate
// check: the path entry → ^else → ^join
// check: later in the same block
// not: error: the definition of %late
// check: %r exists only once this op has finished
// check: %inner is not visible here
// not: error:
