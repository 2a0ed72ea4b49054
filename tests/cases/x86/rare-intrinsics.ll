; The intrinsics that have no row in the op table, and inline copies whose length is not a constant.
; NATIVE: the interpreter has no such processor
; PRINTS: 127 -128 255 40
; PRINTS: 1 4 1 -2
; PRINTS: 1 1 8064 5
; PRINTS: 1 2 3 0
; PRINTS: xxxxxab xxxxxab
; PRINTS: 100 25 10 4
; PRINTS: 100 50 32 20
; PRINTS: 50 400 1000 2500
; PRINTS: 25 400 1000 2500
; PRINTS: 7 7 7 -1
; PRINTS: 1 2 1 2

@numbers = private constant [13 x i8] c"%d %d %d %d\0A\00"
@strings = private constant [7 x i8] c"%s %s\0A\00"
@text = private global [8 x i8] c"-----ab\00"
@copy = private global [8 x i8] zeroinitializer

declare i32 @printf(ptr, ...)
declare i32 @fesetround(i32)

define private void @shifts(i8 %three) {
  %over = call i8 @llvm.sshl.sat.i8(i8 16, i8 %three)
  %under = call i8 @llvm.sshl.sat.i8(i8 -17, i8 %three)
  %full = call i8 @llvm.ushl.sat.i8(i8 32, i8 %three)
  %exact = call i8 @llvm.ushl.sat.i8(i8 5, i8 %three)
  %a = sext i8 %over to i32
  %b = sext i8 %under to i32
  %c = zext i8 %full to i32
  %d = zext i8 %exact to i32
  call i32 (ptr, ...) @printf(ptr @numbers, i32 %a, i32 %b, i32 %c, i32 %d)
  ret void
}

define private void @carries(i8 %carry) {
  %sum = call { i8, i32 } @llvm.x86.addcarry.32(i8 %carry, i32 -1, i32 4)
  %difference = call { i8, i32 } @llvm.x86.subborrow.32(i8 %carry, i32 3, i32 4)
  %carried = extractvalue { i8, i32 } %sum, 0
  %borrowed = extractvalue { i8, i32 } %difference, 0
  %a = zext i8 %carried to i32
  %b = extractvalue { i8, i32 } %sum, 1
  %c = zext i8 %borrowed to i32
  %d = extractvalue { i8, i32 } %difference, 1
  call i32 (ptr, ...) @printf(ptr @numbers, i32 %a, i32 %b, i32 %c, i32 %d)
  ret void
}

define private void @processor() {
  %control = alloca i32
  call void @llvm.x86.sse.stmxcsr(ptr %control)
  call void @llvm.x86.sse.ldmxcsr(ptr %control)
  call void @llvm.x86.sse2.clflush(ptr %control)
  call void @llvm.prefetch.p0(ptr %control, i32 0, i32 3, i32 1)
  call void @llvm.prefetch.p0(ptr null, i32 1, i32 0, i32 1)
  call void @llvm.x86.mmx.emms()
  call void @llvm.x86.sse2.pause()
  call void @llvm.x86.sse2.lfence()
  call void @llvm.x86.sse.sfence()
  call void @llvm.x86.sse2.mfence()
  %cycles = call i64 @llvm.readcyclecounter()
  %has_run = icmp ne i64 %cycles, 0
  %thread = call ptr @llvm.thread.pointer.p0()
  %self = load ptr, ptr %thread
  %points_at_itself = icmp eq ptr %self, %thread
  %a = zext i1 %has_run to i32
  %b = zext i1 %points_at_itself to i32
  %bits = load i32, ptr %control
  %masks = and i32 %bits, -64
  %fenced = call double @llvm.arithmetic.fence.f64(double 5.0)
  %canonical = call double @llvm.canonicalize.f64(double %fenced)
  %five = fptosi double %canonical to i32
  call i32 (ptr, ...) @printf(ptr @numbers, i32 %a, i32 %b, i32 %masks, i32 %five)
  ret void
}

define private i32 @rounding(i32 %mode) {
  call i32 @fesetround(i32 %mode)
  %number = call i32 @llvm.get.rounding()
  ret i32 %number
}

define private void @rounding_modes() {
  %nearest = call i32 @rounding(i32 0)
  %upwards = call i32 @rounding(i32 2048)
  %downwards = call i32 @rounding(i32 1024)
  %towards_zero = call i32 @rounding(i32 3072)
  call i32 (ptr, ...) @printf(ptr @numbers, i32 %nearest, i32 %upwards, i32 %downwards, i32 %towards_zero)
  ret void
}

define private void @inline_copies(i64 %five, i64 %eight) {
  call void @llvm.memset.inline.p0.i64(ptr @text, i8 120, i64 0, i1 false)
  call void @llvm.memset.inline.p0.i64(ptr @text, i8 120, i64 %five, i1 false)
  call void @llvm.memcpy.inline.p0.p0.i64(ptr @copy, ptr @text, i64 %eight, i1 false)
  call i32 (ptr, ...) @printf(ptr @strings, ptr @text, ptr @copy)
  ret void
}

define private void @print_lanes(<4 x i32> %lanes) {
  %a = extractelement <4 x i32> %lanes, i32 0
  %b = extractelement <4 x i32> %lanes, i32 1
  %c = extractelement <4 x i32> %lanes, i32 2
  %d = extractelement <4 x i32> %lanes, i32 3
  call i32 (ptr, ...) @printf(ptr @numbers, i32 %a, i32 %b, i32 %c, i32 %d)
  ret void
}

; Processors differ in their estimates, but not in the first two digits.
define private void @print_hundredths(<4 x float> %lanes) {
  %scaled = fmul <4 x float> %lanes, splat (float 100.0)
  %rounded = call <4 x i32> @llvm.x86.sse2.cvtps2dq(<4 x float> %scaled)
  call void @print_lanes(<4 x i32> %rounded)
  ret void
}

define private void @estimates(<4 x float> %lanes) {
  call i32 @fesetround(i32 0)
  %inverses = call <4 x float> @llvm.x86.sse.rcp.ps(<4 x float> %lanes)
  call void @print_hundredths(<4 x float> %inverses)
  %roots = call <4 x float> @llvm.x86.sse.rsqrt.ps(<4 x float> %lanes)
  call void @print_hundredths(<4 x float> %roots)
  %four_first = insertelement <4 x float> %lanes, float 4.0, i32 0
  %root = call <4 x float> @llvm.x86.sse.rsqrt.ss(<4 x float> %four_first)
  call void @print_hundredths(<4 x float> %root)
  %inverse = call <4 x float> @llvm.x86.sse.rcp.ss(<4 x float> <float 4.0, float 4.0, float 10.0, float 25.0>)
  call void @print_hundredths(<4 x float> %inverse)
  ret void
}

define private void @patterns(i64 %three, i64 %none) {
  %array = alloca <4 x i32>
  store <4 x i32> splat (i32 -1), ptr %array
  call void @llvm.experimental.memset.pattern.p0.i32.i64(ptr %array, i32 7, i64 %three, i1 false)
  call void @llvm.experimental.memset.pattern.p0.i32.i64(ptr %array, i32 8, i64 %none, i1 false)
  %sevens = load <4 x i32>, ptr %array
  call void @print_lanes(<4 x i32> %sevens)
  call void @llvm.experimental.memset.pattern.p0.v2i32.i64(ptr %array, <2 x i32> <i32 1, i32 2>, i64 2, i1 false)
  %pairs = load <4 x i32>, ptr %array
  call void @print_lanes(<4 x i32> %pairs)
  ret void
}

define i32 @main() {
  call void @shifts(i8 3)
  call void @carries(i8 2)
  call void @processor()
  call void @rounding_modes()
  call void @inline_copies(i64 5, i64 8)
  call void @estimates(<4 x float> <float 1.0, float 4.0, float 10.0, float 25.0>)
  call void @patterns(i64 3, i64 0)
  ret i32 0
}
