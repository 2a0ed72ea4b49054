// Each function that cannot be compiled gets an error at the op to blame, and the others are still compiled.
// RUN: asm

func.func @vectors(%p: memref<vector<4000xf32>>) {
  %v = memref.load %p[] : memref<vector<4000xf32>>
  %twice = arith.addf %v, %v : vector<4000xf32>
  return
}

func.func @fine() {
  %unused = arith.constant dense<1> : vector<4xi32>
  return
}

func.func @unknown() {
  "some.op"() : () -> ()
  return
}

func.func @too_wide(%x: i64) -> i64 {
  %big = arith.constant 5 : i65537
  %cut = arith.trunci %big : i65537 to i64
  return %cut : i64
}

func.func @tiny(%x: f8E5M2) {
  return
}

func.func @dangling(%p: memref<4xf32>) -> memref<*xf32> {
  %any = memref.cast %p : memref<4xf32> to memref<*xf32>
  return %any : memref<*xf32>
}

memref.global @huge : memref<4611686018427387904x4xi64> = uninitialized

// check: fine:
// check: cannot compile @vectors
// sameln: vector<4000xf32>
// check: cannot compile @unknown
// sameln: 'some.op'
// check: cannot compile @too_wide
// sameln: i65537
// check: cannot compile @tiny
// sameln: f8E5M2
// check: cannot compile @dangling
// sameln: memref<*xf32>
// check: cannot compile @huge
// sameln: initial value
