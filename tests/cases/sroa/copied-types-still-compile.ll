; The back end has no arithmetic for these types. A function that only copies them compiles after the passes too.
; PRINTS: 61

%record = type { i64, x86_fp80, half, fp128, <8 x float> }

@first = global [128 x i8] zeroinitializer, align 32
@second = global [128 x i8] zeroinitializer, align 32

define i64 @entry() {
  %record = alloca %record
  %wide = alloca <4 x double>
  %narrow = alloca <4 x i32>
  store i8 60, ptr getelementptr (i8, ptr @first, i64 95)
  call void @llvm.memcpy.p0.p0.i64(ptr %record, ptr @first, i64 96, i1 false)
  store i64 1, ptr %record
  call void @llvm.memcpy.p0.p0.i64(ptr @second, ptr %record, i64 96, i1 false)

  call void @llvm.memcpy.p0.p0.i64(ptr %wide, ptr getelementptr (i8, ptr @second, i64 64), i64 32, i1 false)
  %last = getelementptr i8, ptr %wide, i64 31
  %sixty = load i8, ptr %last

  call void @llvm.memcpy.p0.p0.i64(ptr %narrow, ptr @second, i64 16, i1 false)
  %lane = getelementptr i8, ptr %narrow, i64 12
  %extended = zext i8 %sixty to i32
  store i32 %extended, ptr %lane
  %a = load i32, ptr %narrow
  %b = load i32, ptr %lane
  %sum = add i32 %a, %b
  %result = zext i32 %sum to i64
  ret i64 %result
}
