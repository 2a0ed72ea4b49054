; The reductions that end vectorised loops run, on lanes of any width, and pass poison on.
; RUN: run --entry=sums
; RUN: run --entry=extremes
; RUN: run --entry=masks
; RUN: run --entry=poisoned
define { i8, i32, i128 } @sums() {
  %wrapped = call i8 @llvm.vector.reduce.add.v2i8(<2 x i8> <i8 200, i8 100>)
  %product = call i32 @llvm.vector.reduce.mul.v3i32(<3 x i32> <i32 2, i32 -3, i32 7>)
  %wide = call i128 @llvm.vector.reduce.add.v2i128(<2 x i128> <i128 18446744073709551615, i128 1>)
  %one = insertvalue { i8, i32, i128 } poison, i8 %wrapped, 0
  %two = insertvalue { i8, i32, i128 } %one, i32 %product, 1
  %all = insertvalue { i8, i32, i128 } %two, i128 %wide, 2
  ret { i8, i32, i128 } %all
}

define [4 x i32] @extremes() {
  %smax = call i32 @llvm.vector.reduce.smax.v4i32(<4 x i32> <i32 5, i32 -9, i32 2, i32 -1>)
  %smin = call i32 @llvm.vector.reduce.smin.v4i32(<4 x i32> <i32 5, i32 -9, i32 2, i32 -1>)
  %umax = call i32 @llvm.vector.reduce.umax.v4i32(<4 x i32> <i32 5, i32 -9, i32 2, i32 -1>)
  %umin = call i32 @llvm.vector.reduce.umin.v4i32(<4 x i32> <i32 5, i32 -9, i32 2, i32 -1>)
  %one = insertvalue [4 x i32] poison, i32 %smax, 0
  %two = insertvalue [4 x i32] %one, i32 %smin, 1
  %three = insertvalue [4 x i32] %two, i32 %umax, 2
  %all = insertvalue [4 x i32] %three, i32 %umin, 3
  ret [4 x i32] %all
}

define [3 x i1] @masks() {
  %every = call i1 @llvm.vector.reduce.and.v3i1(<3 x i1> <i1 1, i1 0, i1 1>)
  %any = call i1 @llvm.vector.reduce.or.v3i1(<3 x i1> <i1 1, i1 0, i1 1>)
  %parity = call i1 @llvm.vector.reduce.xor.v3i1(<3 x i1> <i1 1, i1 0, i1 1>)
  %one = insertvalue [3 x i1] poison, i1 %every, 0
  %two = insertvalue [3 x i1] %one, i1 %any, 1
  %all = insertvalue [3 x i1] %two, i1 %parity, 2
  ret [3 x i1] %all
}

define i32 @poisoned() {
  %sum = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> <i32 1, i32 poison>)
  ret i32 %sum
}

; check: {44, -42, 18446744073709551616}
; check: [5, -9, -1, 2]
; check: [0, 1, 0]
; check: --entry=poisoned
; nextln: poison
