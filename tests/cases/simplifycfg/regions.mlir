// An scf op that chooses by a constant leaves its region's code, and a small scf.if becomes a select.
// RUN: opt --simplifycfg
func.func @f(%x: i64, %c: i1) -> i64 {
  %yes = arith.constant true
  %two = arith.constant 2 : index
  %outer = scf.if %yes -> i64 {
    %inner = scf.index_switch %two -> i64
    case 2 {
      %double = arith.addi %x, %x : i64
      scf.yield %double : i64
    }
    default {
      scf.yield %x : i64
    }
    scf.yield %inner : i64
  } else {
    scf.yield %x : i64
  }
  %picked = scf.if %c -> i64 {
    %square = arith.muli %outer, %outer : i64
    scf.yield %square : i64
  } else {
    scf.yield %x : i64
  }
  return %picked : i64
}
// check: %square = arith.muli %double, %double
// nextln: arith.select %c, %square, %x
// not: scf.
