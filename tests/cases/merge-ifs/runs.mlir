// PASSES: mem2reg,merge-ifs
// PRINTS: 2407
// The two ifs merge after promotion. The division must stay behind its guard.

func.func private @share(%total: i64, %parts: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %each = memref.alloca() : memref<i64>
  memref.store %total, %each[] : memref<i64>
  %some = arith.cmpi ne, %parts, %zero : i64
  scf.if %some {
    %quotient = arith.divsi %total, %parts : i64
    memref.store %quotient, %each[] : memref<i64>
  }
  scf.if %some {
    %whole = memref.load %each[] : memref<i64>
    %rest = arith.remsi %total, %parts : i64
    %first = arith.addi %whole, %rest : i64
    memref.store %first, %each[] : memref<i64>
  }
  %result = memref.load %each[] : memref<i64>
  return %result : i64
}

func.func @entry() -> i64 {
  %none = arith.constant 0 : i64
  %five = arith.constant 5 : i64
  %small = arith.constant 23 : i64
  %large = arith.constant 2400 : i64
  %shared = call @share(%small, %five) : (i64, i64) -> i64
  %kept = call @share(%large, %none) : (i64, i64) -> i64
  %sum = arith.addi %shared, %kept : i64
  return %sum : i64
}
