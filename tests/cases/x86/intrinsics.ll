; Intrinsics that clang and rustc use, beside those on scalars.
; PRINTS: 0.25 -3 0.75 3 0 1
; PRINTS: 48 -1 0
; PRINTS: 127 -128 -7 0 255 0 200

@floats = private constant [19 x i8] c"%g %g %g %d %g %g\0A\00"
@others = private constant [13 x i8] c"%ld %ld %ld\0A\00"
@ints = private constant [22 x i8] c"%d %d %d %d %d %d %d\0A\00"

declare i32 @printf(ptr, ...)
declare { float, float } @llvm.modf.f32(float)
declare { double, i32 } @llvm.frexp.f64.i32(double)
declare { double, double } @llvm.sincos.f64(double)
declare ptr @llvm.ptrmask.p0.i64(ptr, i64)
declare i64 @llvm.objectsize.i64.p0(ptr, i1, i1, i1)
declare i8 @llvm.fptosi.sat.i8.f64(double)
declare i8 @llvm.fptoui.sat.i8.f32(float)
declare void @llvm.donothing()

define internal i32 @to_signed(double %x) {
  %narrow = call i8 @llvm.fptosi.sat.i8.f64(double %x)
  %wide = sext i8 %narrow to i32
  ret i32 %wide
}

define internal i32 @to_unsigned(float %x) {
  %narrow = call i8 @llvm.fptoui.sat.i8.f32(float %x)
  %wide = zext i8 %narrow to i32
  ret i32 %wide
}

define i32 @main() {
  call void @llvm.donothing()
  %parts = call { float, float } @llvm.modf.f32(float -3.25)
  %fraction = extractvalue { float, float } %parts, 0
  %whole = extractvalue { float, float } %parts, 1
  %positive = fneg float %fraction
  %a = fpext float %positive to double
  %b = fpext float %whole to double
  %scaled = call { double, i32 } @llvm.frexp.f64.i32(double 6.0)
  %c = extractvalue { double, i32 } %scaled, 0
  %d = extractvalue { double, i32 } %scaled, 1
  %both = call { double, double } @llvm.sincos.f64(double 0.0)
  %e = extractvalue { double, double } %both, 0
  %f = extractvalue { double, double } %both, 1
  call i32 (ptr, ...) @printf(ptr @floats, double %a, double %b, double %c, i32 %d, double %e, double %f)

  %masked = call ptr @llvm.ptrmask.p0.i64(ptr inttoptr (i64 63 to ptr), i64 -16)
  %most = call i64 @llvm.objectsize.i64.p0(ptr %masked, i1 false, i1 true, i1 false)
  %least = call i64 @llvm.objectsize.i64.p0(ptr %masked, i1 true, i1 true, i1 false)
  call i32 (ptr, ...) @printf(ptr @others, ptr %masked, i64 %most, i64 %least)

  %g = call i32 @to_signed(double 128.0)
  %h = call i32 @to_signed(double -1.0e30)
  %i = call i32 @to_signed(double -7.9)
  %j = call i32 @to_signed(double 0x7FF8000000000000)
  %k = call i32 @to_unsigned(float 256.0)
  %l = call i32 @to_unsigned(float -2.0)
  %m = call i32 @to_unsigned(float 200.5)
  call i32 (ptr, ...) @printf(ptr @ints, i32 %g, i32 %h, i32 %i, i32 %j, i32 %k, i32 %l, i32 %m)
  ret i32 0
}
