; Intrinsics become ops, and are declared if the text does not declare them.
; RUN: opt
; RUN: opt --emit=mlir

@counter = thread_local global i32 0

declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly, ptr noalias readonly, i64, i1 immarg)
declare void @llvm.donothing()

define i32 @use(ptr %p, i32 %n, <2 x float> %v) {
  %slot = alloca [8 x i8]
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %slot, ptr %p, i64 8, i1 true)
  call void @llvm.memset.inline.p0.i32(ptr %slot, i8 0, i32 4, i1 false)
  %since = call ptr @llvm.invariant.start.p0(i64 8, ptr %slot)
  call void @llvm.invariant.end.p0(ptr %since, i64 8, ptr %slot)
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 8) ]
  call void @llvm.prefetch.p0(ptr %p, i32 0, i32 3, i32 1)
  %mine = call align 4 ptr @llvm.threadlocal.address.p0(ptr @counter)
  %zeros = tail call range(i32 0, 33) i32 @llvm.ctlz.i32(i32 %n, i1 false)
  %sum = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %n, i32 %zeros)
  %order = call i8 @llvm.ucmp.i8.i32(i32 %n, i32 7)
  %root = call nnan <2 x float> @llvm.sqrt.v2f32(<2 x float> %v)
  %likely = call i32 @llvm.expect.with.probability.i32(i32 %n, i32 1, double 0.75)
  call void @llvm.donothing()
  ret i32 %likely
}

; In LLVM IR a call keeps its attributes, and an intrinsic that the text does not declare gains a declaration.
; check: tail call range(i32 0, 33) i32 @llvm.ctlz.i32
; check: declare i32 @llvm.ctlz.i32(i32, i1)

; In MLIR a known intrinsic is an op with its immediate arguments as properties. Any other stays a call.
; check: "llvm.intr.memcpy"
; sameln: isVolatile = true
; check: "llvm.intr.ctlz"(%n) <{is_zero_poison = false}>
; check: llvm.call @llvm.donothing()
