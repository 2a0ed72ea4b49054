// Constants pass through the regions that can run, and never through those of an unknown op.
// RUN: opt --sccp
func.func @loops(%n: index) -> (index, index, index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %skipped = scf.for %i = %c4 to %c1 step %c1 iter_args(%a = %c0) -> index {
    scf.yield %i : index
  }
  %entered = scf.for %i = %c0 to %c4 step %c1 iter_args(%a = %n) -> index {
    scf.yield %c4 : index
  }
  %either = scf.for %i = %c0 to %n step %c1 iter_args(%a = %c0) -> index {
    scf.yield %c4 : index
  }
  %once = scf.while (%x = %c1) : (index) -> index {
    %more = arith.cmpi eq, %x, %c0 : index
    scf.condition(%more) %x : index
  } do {
  ^bb0(%y: index):
    scf.yield %n : index
  }
  %a = arith.addi %skipped, %c1 : index
  %b = arith.addi %entered, %c1 : index
  %c = arith.addi %either, %c1 : index
  %d = arith.addi %once, %c1 : index
  return %a, %b, %c, %d : index, index, index, index
}

func.func @unknown(%c: i1) -> (i32, i32) {
  %one = arith.constant 1 : i32
  %held = "other.region"() ({
    "other.yield"(%one) : (i32) -> ()
  }) : () -> i32
  cf.cond_br %c, ^join(%one : i32), ^odd
^odd:
  "other.branch"()[^join] : () -> ()
^join(%merged: i32):
  return %held, %merged : i32, i32
}

// A step of 0 is undefined only if the loop runs, so the result must still verify.
func.func @zero_step(%n: index) {
  %step = arith.muli %n, %n : index
  %c0 = arith.constant 0 : index
  %none = arith.muli %step, %c0 : index
  scf.parallel (%i) = (%c0) to (%n) step (%none) {
    scf.reduce
  }
  return
}
// check: %a = arith.constant 1
// nextln: %b = arith.constant 5
// nextln: %c = arith.addi %either
// nextln: %d = arith.constant 2
// check: return %held, %merged
// check: ub.poison
