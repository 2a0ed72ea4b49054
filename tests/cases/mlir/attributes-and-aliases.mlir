// RUN: opt
!row = memref<4xi32, strided<[2], offset: ?>>
!word = i32
#swap = affine_map<(i, j)[n] -> (j+n*2, -i)>
#here = loc("kernel.py":3:1)
module @outer attributes {my.data = {z = [1, 2.5, "three", @outer::@"two words"], a = array<i8: -1, 255>}} {
  memref.global "private" constant @table : memref<2x2xi32> = dense<[[1, 2], [3, -4]]> {alignment = 16 : i64}
  memref.global @packed : memref<2xi16> = dense<"0x0100FFFF">
  memref.global @scratch : memref<3xf64> = uninitialized
  func.func private @"two words"(!row {my.hint}, memref<2x2xf32, #swap, 1>) -> (!word {my.range = 0 : i8})
  func.func @identity_layout(%m: memref<4xf32, affine_map<(k) -> (k)>, 0> loc(#here)) -> memref<4xf32> {
    %tenth = arith.constant 0.1 : f32 loc(callsite(#here at unknown))
    %large = arith.constant 1.0e300 : f64
    %nan = arith.constant 0x7FC00000 : f32
    %small = arith.constant 1.5 : bf16
    %wide = arith.constant 0x1000000000000000000000000000000000 : i256
    %splat = arith.constant dense<true> : vector<[4]xi1>
    %0, %1 = "other.pair"(%tenth) <{mode = #other.mode<a -> b>}> ({}, {
    ^bb0:
    }) {note = !other.thing<"x">} : (f32) -> (tensor<*xf32>, complex<f64>)
    return %m : memref<4xf32>
  } loc(#later)
  module {
  }
}
#later = loc(fused[#here, "x"])

// Aliases stay aliases, numbers keep their values, and the attributes and types of unknown dialects pass through.
// check: !row = memref<4xi32, strided<[2], offset: ?>>
// check: @packed : memref<2xi16> = dense<[1, -1]>
// check: @"two words"(!row {my.hint}, memref<2x2xf32, #swap, 1>)
// check: @identity_layout(%m: memref<4xf32>)
// check: 0x7FC00000 : f32
// check: #other.mode<a -> b>
// check: !other.thing<"x">
