; The intrinsics on vectors. The masked accesses reach past the end of a page, where only active lanes are safe.
; PRINTS: load: 11 12 13 -1
; PRINTS: gather: 11 13 12 11
; PRINTS: expand: 11 0 12 13
; PRINTS: stores: 32 6 21 0
; PRINTS: moves: 3 7 4 8
; PRINTS: moves: 6 8 7 8
; PRINTS: moves: 2 3 4 5
; PRINTS: moves: 4 5 6 7
; PRINTS: moves: 3 4 7 8
; PRINTS: counts: 2 1 2 3
; PRINTS: floats: 2 -1e+20 1e+10 -1e+10
; PRINTS: floats: 2147483647 1 -2147483648 2
declare void @show(ptr, <4 x i32>)
declare void @show_floats(ptr, <4 x float>)

@load = private constant [5 x i8] c"load\00"
@gather = private constant [7 x i8] c"gather\00"
@expand = private constant [7 x i8] c"expand\00"
@stores = private constant [7 x i8] c"stores\00"
@moves = private constant [6 x i8] c"moves\00"
@counts = private constant [7 x i8] c"counts\00"
@floats = private constant [7 x i8] c"floats\00"

; `%last` points at the last three numbers of a page.
define void @masked(ptr %last, i32 %count) {
  %inside = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 0, i32 %count)
  %loaded = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %last, <4 x i1> %inside, <4 x i32> splat (i32 -1))
  call void @show(ptr @load, <4 x i32> %loaded)

  %outside_first = call <4 x i1> @llvm.vector.reverse.v4i1(<4 x i1> %inside)
  %backwards = getelementptr i32, ptr %last, <4 x i64> <i64 3, i64 2, i64 1, i64 0>
  %gathered = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %backwards, <4 x i1> %outside_first, <4 x i32> %loaded)
  call void @show(ptr @gather, <4 x i32> %gathered)
  %expanded = call <4 x i32> @llvm.masked.expandload.v4i32(ptr %last, <4 x i1> <i1 true, i1 false, i1 true, i1 true>, <4 x i32> zeroinitializer)
  call void @show(ptr @expand, <4 x i32> %expanded)

  call void @llvm.masked.store.v4i32.p0(<4 x i32> <i32 5, i32 6, i32 7, i32 8>, ptr align 4 %last, <4 x i1> %inside)
  call void @llvm.masked.scatter.v4i32.v4p0(<4 x i32> <i32 20, i32 21, i32 22, i32 23>, <4 x ptr> align 4 %backwards, <4 x i1> <i1 false, i1 true, i1 false, i1 false>)
  call void @llvm.masked.compressstore.v4i32(<4 x i32> <i32 30, i32 31, i32 32, i32 33>, ptr %last, <4 x i1> <i1 false, i1 false, i1 true, i1 false>)
  %stored = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %last, <4 x i1> %inside, <4 x i32> zeroinitializer)
  call void @show(ptr @stores, <4 x i32> %stored)
  ret void
}

define void @permute(<4 x i32> %a, <4 x i32> %b) {
  %woven = call <8 x i32> @llvm.vector.interleave2.v8i32(<4 x i32> %a, <4 x i32> %b)
  %upper = call <4 x i32> @llvm.vector.extract.v4i32.v8i32(<8 x i32> %woven, i64 4)
  call void @show(ptr @moves, <4 x i32> %upper)
  %patched = call <8 x i32> @llvm.vector.insert.v8i32.v4i32(<8 x i32> %woven, <4 x i32> %b, i64 0)
  %dealt = call { <4 x i32>, <4 x i32> } @llvm.vector.deinterleave2.v8i32(<8 x i32> %patched)
  %odd = extractvalue { <4 x i32>, <4 x i32> } %dealt, 1
  call void @show(ptr @moves, <4 x i32> %odd)
  %left = call <4 x i32> @llvm.vector.splice.left.v4i32(<4 x i32> %a, <4 x i32> %b, i32 1)
  call void @show(ptr @moves, <4 x i32> %left)
  %right = call <4 x i32> @llvm.vector.splice.right.v4i32(<4 x i32> %a, <4 x i32> %b, i32 1)
  call void @show(ptr @moves, <4 x i32> %right)
  %is_large = icmp sgt <4 x i32> %a, splat (i32 2)
  %compressed = call <4 x i32> @llvm.experimental.vector.compress.v4i32(<4 x i32> %a, <4 x i1> %is_large, <4 x i32> %b)
  call void @show(ptr @moves, <4 x i32> %compressed)

  %steps = call <4 x i32> @llvm.stepvector.v4i32()
  %first_large = call i32 @llvm.experimental.cttz.elts.i32.v4i1(<4 x i1> %is_large, i1 false)
  %counts = insertelement <4 x i32> %steps, i32 %first_large, i32 0
  call void @show(ptr @counts, <4 x i32> %counts)
  ret void
}

; The sum depends on its order: the 1 is lost between the two large numbers.
define void @reduce(<4 x float> %numbers) {
  %sum = call float @llvm.vector.reduce.fadd.v4f32(float 0.5, <4 x float> %numbers)
  %product = call float @llvm.vector.reduce.fmul.v4f32(float 0.5, <4 x float> %numbers)
  %greatest = call float @llvm.vector.reduce.fmax.v4f32(<4 x float> %numbers)
  %least = call float @llvm.vector.reduce.fminimum.v4f32(<4 x float> %numbers)
  %one = insertelement <4 x float> poison, float %sum, i32 0
  %two = insertelement <4 x float> %one, float %product, i32 1
  %three = insertelement <4 x float> %two, float %greatest, i32 2
  %four = insertelement <4 x float> %three, float %least, i32 3
  call void @show_floats(ptr @floats, <4 x float> %four)
  %saturated = call <4 x i32> @llvm.fptosi.sat.v4i32.v4f32(<4 x float> %numbers)
  call void @show(ptr @floats, <4 x i32> %saturated)
  ret void
}
