// Zeros take no memory until they are touched, and a long run of one value is written in large pieces.
// PRINTS: 14

memref.global @zeros : memref<30000000xi64> = dense<0>
memref.global @sevens : memref<1300xi64> = dense<7>

func.func @entry() -> i64 {
  %zeros = memref.get_global @zeros : memref<30000000xi64>
  %sevens = memref.get_global @sevens : memref<1300xi64>
  %far = index.constant 29999999
  %middle = index.constant 512
  %last = index.constant 1299
  %a = memref.load %zeros[%far] : memref<30000000xi64>
  %b = memref.load %sevens[%middle] : memref<1300xi64>
  %c = memref.load %sevens[%last] : memref<1300xi64>
  %ab = arith.addi %a, %b : i64
  %abc = arith.addi %ab, %c : i64
  return %abc : i64
}
