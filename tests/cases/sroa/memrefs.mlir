// RUN: opt --sroa

// Only the elements that are used get a slot.
func.func @matrix(%a: f32) -> f32 {
  %i0 = arith.constant 0 : index
  %i1 = arith.constant 1 : index
  %i3 = arith.constant 3 : index
  %m = memref.alloca() {alignment = 16 : i64} : memref<4x4xf32, 3>
  memref.store %a, %m[%i1, %i3] : memref<4x4xf32, 3>
  memref.store %a, %m[%i0, %i1] : memref<4x4xf32, 3>
  %r = memref.load %m[%i1, %i3] : memref<4x4xf32, 3>
  return %r : f32
}

func.func @copies(%out: memref<2xi8>, %a: i8) {
  %i1 = arith.constant 1 : index
  %first = memref.alloca() : memref<2xi8>
  %second = memref.alloca() : memref<2xi8>
  memref.store %a, %first[%i1] : memref<2xi8>
  memref.copy %first, %second : memref<2xi8> to memref<2xi8>
  memref.copy %second, %out : memref<2xi8> to memref<2xi8>
  return
}

func.func @kept(%i: index, %a: i8, %far: memref<17xi8>) {
  %i0 = arith.constant 0 : index
  %i2 = arith.constant 2 : index
  %long = memref.alloca() : memref<17xi8>
  %computed = memref.alloca() : memref<2xi8>
  %overrun = memref.alloca() : memref<2x2xi8>
  %aliased = memref.alloca() : memref<2xi8, affine_map<(d0) -> (0)>>
  memref.copy %far, %long : memref<17xi8> to memref<17xi8>
  memref.store %a, %computed[%i] : memref<2xi8>
  memref.store %a, %overrun[%i0, %i2] : memref<2x2xi8>
  memref.store %a, %aliased[%i0] : memref<2xi8, affine_map<(d0) -> (0)>>
  return
}

// The pieces keep their memory space, and a copy becomes a load and a store for each element.
// check: %m.0.1 = memref.alloca()
// sameln: memref<f32, 3>
// nextln: %m.1.3 = memref.alloca()
// not: memref.alloca
// check: @copies
// not: memref.copy
// check: memref.load %second.1[]

// A copy of a long array, a computed index, an overrun and a layout that aliases each keep a slot whole.
// check: %long = memref.alloca
// nextln: %computed = memref.alloca
// nextln: %overrun = memref.alloca
// nextln: %aliased = memref.alloca
