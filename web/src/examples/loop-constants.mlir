// A constant of over 32 bits needs a
// register, which is filled before the loop.
// Switch "loop constants" off under Passes,
// and watch movabsq move.
func.func @scramble(%seed: i64, %rounds: index) -> i64 {
  %first = arith.constant 0 : index
  %step = arith.constant 1 : index
  %result = scf.for %round = %first to %rounds step %step iter_args(%state = %seed) -> (i64) {
    %wide = arith.constant 0x2545F4914F6CDD1D : i64
    %small = arith.constant 11 : i64
    %product = arith.muli %state, %wide : i64
    %sum = arith.addi %product, %small : i64
    %mixed = arith.xori %sum, %wide : i64
    scf.yield %mixed : i64
  }
  return %result : i64
}
