; Each kind of op on `long double`, `fp128` and `half`. The driver compares every result with the C compiler's, for all
; pairs of its values.
; PRINTS: long double: 0 wrong
; PRINTS: fp128: 0 wrong
; PRINTS: half: 0 wrong

%facts = type { i1, i1, i1, i1, i1, i1, i1, i1, i64, i64, double }

define x86_fp80 @compute_f80(i32 %op, x86_fp80 %a, x86_fp80 %b, i128 %n) {
  %word = trunc i128 %n to i64
  %add = fadd x86_fp80 %a, %b
  %sub = fsub x86_fp80 %a, %b
  %mul = fmul x86_fp80 %a, %b
  %div = fdiv x86_fp80 %a, %b
  %rem = frem x86_fp80 %a, %b
  %neg = fneg x86_fp80 %a
  %sqrt = call x86_fp80 @llvm.sqrt.f80(x86_fp80 %a)
  %floor = call x86_fp80 @llvm.floor.f80(x86_fp80 %a)
  %copysign = call x86_fp80 @llvm.copysign.f80(x86_fp80 %a, x86_fp80 %b)
  %ldexp = call x86_fp80 @llvm.ldexp.f80.i32(x86_fp80 %a, i32 -3)
  %maximum = call x86_fp80 @llvm.maximumnum.f80(x86_fp80 %a, x86_fp80 %b)
  %signed = sitofp i64 %word to x86_fp80
  %unsigned = uitofp i64 %word to x86_fp80
  %wide = sitofp i128 %n to x86_fp80
  %all = alloca [14 x x86_fp80]
  %to0 = insertvalue [14 x x86_fp80] poison, x86_fp80 %add, 0
  %to1 = insertvalue [14 x x86_fp80] %to0, x86_fp80 %sub, 1
  %to2 = insertvalue [14 x x86_fp80] %to1, x86_fp80 %mul, 2
  %to3 = insertvalue [14 x x86_fp80] %to2, x86_fp80 %div, 3
  %to4 = insertvalue [14 x x86_fp80] %to3, x86_fp80 %rem, 4
  %to5 = insertvalue [14 x x86_fp80] %to4, x86_fp80 %neg, 5
  %to6 = insertvalue [14 x x86_fp80] %to5, x86_fp80 %sqrt, 6
  %to7 = insertvalue [14 x x86_fp80] %to6, x86_fp80 %floor, 7
  %to8 = insertvalue [14 x x86_fp80] %to7, x86_fp80 %copysign, 8
  %to9 = insertvalue [14 x x86_fp80] %to8, x86_fp80 %ldexp, 9
  %to10 = insertvalue [14 x x86_fp80] %to9, x86_fp80 %maximum, 10
  %to11 = insertvalue [14 x x86_fp80] %to10, x86_fp80 %signed, 11
  %to12 = insertvalue [14 x x86_fp80] %to11, x86_fp80 %unsigned, 12
  %to13 = insertvalue [14 x x86_fp80] %to12, x86_fp80 %wide, 13
  store [14 x x86_fp80] %to13, ptr %all
  %chosen = getelementptr x86_fp80, ptr %all, i32 %op
  %result = load x86_fp80, ptr %chosen
  ret x86_fp80 %result
}

define void @inspect_f80(x86_fp80 %a, x86_fp80 %b, ptr %out) {
  %oeq = fcmp oeq x86_fp80 %a, %b
  %one = fcmp one x86_fp80 %a, %b
  %olt = fcmp olt x86_fp80 %a, %b
  %oge = fcmp oge x86_fp80 %a, %b
  %ugt = fcmp ugt x86_fp80 %a, %b
  %ule = fcmp ule x86_fp80 %a, %b
  %uno = fcmp uno x86_fp80 %a, %b
  %normal = call i1 @llvm.is.fpclass.f80(x86_fp80 %a, i32 264)
  %int = call i64 @llvm.fptosi.sat.i64.f80(x86_fp80 %a)
  %nat = call i64 @llvm.fptoui.sat.i64.f80(x86_fp80 %a)
  %double = fptrunc x86_fp80 %a to double
  %to0 = insertvalue %facts poison, i1 %oeq, 0
  %to1 = insertvalue %facts %to0, i1 %one, 1
  %to2 = insertvalue %facts %to1, i1 %olt, 2
  %to3 = insertvalue %facts %to2, i1 %oge, 3
  %to4 = insertvalue %facts %to3, i1 %ugt, 4
  %to5 = insertvalue %facts %to4, i1 %ule, 5
  %to6 = insertvalue %facts %to5, i1 %uno, 6
  %to7 = insertvalue %facts %to6, i1 %normal, 7
  %to8 = insertvalue %facts %to7, i64 %int, 8
  %to9 = insertvalue %facts %to8, i64 %nat, 9
  %to10 = insertvalue %facts %to9, double %double, 10
  store %facts %to10, ptr %out
  ret void
}

define fp128 @compute_f128(i32 %op, fp128 %a, fp128 %b, i128 %n) {
  %word = trunc i128 %n to i64
  %add = fadd fp128 %a, %b
  %sub = fsub fp128 %a, %b
  %mul = fmul fp128 %a, %b
  %div = fdiv fp128 %a, %b
  %rem = frem fp128 %a, %b
  %neg = fneg fp128 %a
  %sqrt = call fp128 @llvm.sqrt.f128(fp128 %a)
  %floor = call fp128 @llvm.floor.f128(fp128 %a)
  %copysign = call fp128 @llvm.copysign.f128(fp128 %a, fp128 %b)
  %ldexp = call fp128 @llvm.ldexp.f128.i32(fp128 %a, i32 -3)
  %maximum = call fp128 @llvm.maximumnum.f128(fp128 %a, fp128 %b)
  %signed = sitofp i64 %word to fp128
  %unsigned = uitofp i64 %word to fp128
  %wide = sitofp i128 %n to fp128
  %all = alloca [14 x fp128]
  %to0 = insertvalue [14 x fp128] poison, fp128 %add, 0
  %to1 = insertvalue [14 x fp128] %to0, fp128 %sub, 1
  %to2 = insertvalue [14 x fp128] %to1, fp128 %mul, 2
  %to3 = insertvalue [14 x fp128] %to2, fp128 %div, 3
  %to4 = insertvalue [14 x fp128] %to3, fp128 %rem, 4
  %to5 = insertvalue [14 x fp128] %to4, fp128 %neg, 5
  %to6 = insertvalue [14 x fp128] %to5, fp128 %sqrt, 6
  %to7 = insertvalue [14 x fp128] %to6, fp128 %floor, 7
  %to8 = insertvalue [14 x fp128] %to7, fp128 %copysign, 8
  %to9 = insertvalue [14 x fp128] %to8, fp128 %ldexp, 9
  %to10 = insertvalue [14 x fp128] %to9, fp128 %maximum, 10
  %to11 = insertvalue [14 x fp128] %to10, fp128 %signed, 11
  %to12 = insertvalue [14 x fp128] %to11, fp128 %unsigned, 12
  %to13 = insertvalue [14 x fp128] %to12, fp128 %wide, 13
  store [14 x fp128] %to13, ptr %all
  %chosen = getelementptr fp128, ptr %all, i32 %op
  %result = load fp128, ptr %chosen
  ret fp128 %result
}

define void @inspect_f128(fp128 %a, fp128 %b, ptr %out) {
  %oeq = fcmp oeq fp128 %a, %b
  %one = fcmp one fp128 %a, %b
  %olt = fcmp olt fp128 %a, %b
  %oge = fcmp oge fp128 %a, %b
  %ugt = fcmp ugt fp128 %a, %b
  %ule = fcmp ule fp128 %a, %b
  %uno = fcmp uno fp128 %a, %b
  %normal = call i1 @llvm.is.fpclass.f128(fp128 %a, i32 264)
  %int = call i64 @llvm.fptosi.sat.i64.f128(fp128 %a)
  %nat = call i64 @llvm.fptoui.sat.i64.f128(fp128 %a)
  %double = fptrunc fp128 %a to double
  %to0 = insertvalue %facts poison, i1 %oeq, 0
  %to1 = insertvalue %facts %to0, i1 %one, 1
  %to2 = insertvalue %facts %to1, i1 %olt, 2
  %to3 = insertvalue %facts %to2, i1 %oge, 3
  %to4 = insertvalue %facts %to3, i1 %ugt, 4
  %to5 = insertvalue %facts %to4, i1 %ule, 5
  %to6 = insertvalue %facts %to5, i1 %uno, 6
  %to7 = insertvalue %facts %to6, i1 %normal, 7
  %to8 = insertvalue %facts %to7, i64 %int, 8
  %to9 = insertvalue %facts %to8, i64 %nat, 9
  %to10 = insertvalue %facts %to9, double %double, 10
  store %facts %to10, ptr %out
  ret void
}

define half @compute_f16(i32 %op, half %a, half %b, i128 %n) {
  %word = trunc i128 %n to i64
  %add = fadd half %a, %b
  %sub = fsub half %a, %b
  %mul = fmul half %a, %b
  %div = fdiv half %a, %b
  %rem = frem half %a, %b
  %neg = fneg half %a
  %sqrt = call half @llvm.sqrt.f16(half %a)
  %floor = call half @llvm.floor.f16(half %a)
  %copysign = call half @llvm.copysign.f16(half %a, half %b)
  %ldexp = call half @llvm.ldexp.f16.i32(half %a, i32 -3)
  %maximum = call half @llvm.maximumnum.f16(half %a, half %b)
  %signed = sitofp i64 %word to half
  %unsigned = uitofp i64 %word to half
  %wide = sitofp i128 %n to half
  %all = alloca [14 x half]
  %to0 = insertvalue [14 x half] poison, half %add, 0
  %to1 = insertvalue [14 x half] %to0, half %sub, 1
  %to2 = insertvalue [14 x half] %to1, half %mul, 2
  %to3 = insertvalue [14 x half] %to2, half %div, 3
  %to4 = insertvalue [14 x half] %to3, half %rem, 4
  %to5 = insertvalue [14 x half] %to4, half %neg, 5
  %to6 = insertvalue [14 x half] %to5, half %sqrt, 6
  %to7 = insertvalue [14 x half] %to6, half %floor, 7
  %to8 = insertvalue [14 x half] %to7, half %copysign, 8
  %to9 = insertvalue [14 x half] %to8, half %ldexp, 9
  %to10 = insertvalue [14 x half] %to9, half %maximum, 10
  %to11 = insertvalue [14 x half] %to10, half %signed, 11
  %to12 = insertvalue [14 x half] %to11, half %unsigned, 12
  %to13 = insertvalue [14 x half] %to12, half %wide, 13
  store [14 x half] %to13, ptr %all
  %chosen = getelementptr half, ptr %all, i32 %op
  %result = load half, ptr %chosen
  ret half %result
}

define void @inspect_f16(half %a, half %b, ptr %out) {
  %oeq = fcmp oeq half %a, %b
  %one = fcmp one half %a, %b
  %olt = fcmp olt half %a, %b
  %oge = fcmp oge half %a, %b
  %ugt = fcmp ugt half %a, %b
  %ule = fcmp ule half %a, %b
  %uno = fcmp uno half %a, %b
  %normal = call i1 @llvm.is.fpclass.f16(half %a, i32 264)
  %int = call i64 @llvm.fptosi.sat.i64.f16(half %a)
  %nat = call i64 @llvm.fptoui.sat.i64.f16(half %a)
  %double = fpext half %a to double
  %to0 = insertvalue %facts poison, i1 %oeq, 0
  %to1 = insertvalue %facts %to0, i1 %one, 1
  %to2 = insertvalue %facts %to1, i1 %olt, 2
  %to3 = insertvalue %facts %to2, i1 %oge, 3
  %to4 = insertvalue %facts %to3, i1 %ugt, 4
  %to5 = insertvalue %facts %to4, i1 %ule, 5
  %to6 = insertvalue %facts %to5, i1 %uno, 6
  %to7 = insertvalue %facts %to6, i1 %normal, 7
  %to8 = insertvalue %facts %to7, i64 %int, 8
  %to9 = insertvalue %facts %to8, i64 %nat, 9
  %to10 = insertvalue %facts %to9, double %double, 10
  store %facts %to10, ptr %out
  ret void
}
