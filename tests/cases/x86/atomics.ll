; Each atomic op gives the old value and leaves the new one, in the interpreter and in the assembled code.
; PRINTS: 5 9 3 -4 124 -61 -57 -92 3 -4 -4 2 3 0 6 5 2 2 1 -256 end
; PRINTS: 4294967496 10 7 7 4 6 -2 12 end
; PRINTS: 5 0 5 1 7 1 end

@format = private constant [5 x i8] c"%ld \00"
@end = private constant [4 x i8] c"end\00"
@cell = internal global i64 0

declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)

define internal void @show(i64 %n) {
  call i32 (ptr, ...) @printf(ptr @format, i64 %n)
  ret void
}

define internal void @show_byte(i8 %n) {
  %wide = sext i8 %n to i64
  call void @show(i64 %wide)
  ret void
}

define internal void @show_float(double %x) {
  %n = fptosi double %x to i64
  call void @show(i64 %n)
  ret void
}

; The last load shows that the bytes beside the cell are untouched.
define internal void @integers() {
  store atomic i64 -251, ptr @cell seq_cst, align 8
  %v0 = atomicrmw xchg ptr @cell, i8 9 monotonic
  call void @show_byte(i8 %v0)
  %v1 = atomicrmw add ptr @cell, i8 -6 monotonic
  call void @show_byte(i8 %v1)
  %v2 = atomicrmw sub ptr @cell, i8 7 monotonic
  call void @show_byte(i8 %v2)
  %v3 = atomicrmw and ptr @cell, i8 127 monotonic
  call void @show_byte(i8 %v3)
  %v4 = atomicrmw nand ptr @cell, i8 60 monotonic
  call void @show_byte(i8 %v4)
  %v5 = atomicrmw or ptr @cell, i8 5 monotonic
  call void @show_byte(i8 %v5)
  %v6 = atomicrmw xor ptr @cell, i8 99 monotonic
  call void @show_byte(i8 %v6)
  %v7 = atomicrmw max ptr @cell, i8 3 monotonic
  call void @show_byte(i8 %v7)
  %v8 = atomicrmw min ptr @cell, i8 -4 monotonic
  call void @show_byte(i8 %v8)
  %v9 = atomicrmw umax ptr @cell, i8 9 monotonic
  call void @show_byte(i8 %v9)
  %v10 = atomicrmw umin ptr @cell, i8 2 monotonic
  call void @show_byte(i8 %v10)
  %v11 = atomicrmw uinc_wrap ptr @cell, i8 9 monotonic
  call void @show_byte(i8 %v11)
  %v12 = atomicrmw uinc_wrap ptr @cell, i8 3 monotonic
  call void @show_byte(i8 %v12)
  %v13 = atomicrmw udec_wrap ptr @cell, i8 6 monotonic
  call void @show_byte(i8 %v13)
  %v14 = atomicrmw udec_wrap ptr @cell, i8 9 monotonic
  call void @show_byte(i8 %v14)
  %v15 = atomicrmw udec_wrap ptr @cell, i8 2 monotonic
  call void @show_byte(i8 %v15)
  %v16 = atomicrmw usub_cond ptr @cell, i8 5 monotonic
  call void @show_byte(i8 %v16)
  %v17 = atomicrmw usub_cond ptr @cell, i8 1 monotonic
  call void @show_byte(i8 %v17)
  %v18 = atomicrmw usub_sat ptr @cell, i8 4 monotonic
  call void @show_byte(i8 %v18)
  %all = load atomic i64, ptr @cell acquire, align 8
  call void @show(i64 %all)
  ret void
}

define internal void @unused_results(i16 %mask) {
  store atomic i64 0, ptr @cell release, align 8
  atomicrmw add ptr @cell, i64 4294967296 seq_cst
  atomicrmw sub ptr @cell, i32 1 seq_cst
  atomicrmw and ptr @cell, i16 %mask seq_cst
  atomicrmw or ptr @cell, i8 3 seq_cst
  atomicrmw xor ptr @cell, i32 -65536 seq_cst
  atomicrmw umax ptr @cell, i8 200 seq_cst
  fence seq_cst
  %all = load i64, ptr @cell
  call void @show(i64 %all)
  ret void
}

define internal void @floats() {
  store atomic double 1.5, ptr @cell monotonic, align 8
  atomicrmw fadd ptr @cell, double 8.5 seq_cst
  %a = atomicrmw fsub ptr @cell, double 3.0 seq_cst
  %b = atomicrmw fmax ptr @cell, double 0x7FF8000000000000 seq_cst
  %c = atomicrmw fmin ptr @cell, double 4.0 seq_cst
  %d = atomicrmw fmaximum ptr @cell, double 6.0 seq_cst
  %e = atomicrmw fminimum ptr @cell, double -2.0 seq_cst
  %f = atomicrmw xchg ptr @cell, double 0.0 seq_cst
  atomicrmw fadd ptr @cell, float 12.0 seq_cst
  %narrow = load atomic float, ptr @cell seq_cst, align 4
  %g = fpext float %narrow to double
  call void @show_float(double %a)
  call void @show_float(double %b)
  call void @show_float(double %c)
  call void @show_float(double %d)
  call void @show_float(double %e)
  call void @show_float(double %f)
  call void @show_float(double %g)
  ret void
}

define internal void @exchange(i32 %expected, i32 %desired) {
  %pair = cmpxchg ptr @cell, i32 %expected, i32 %desired acq_rel acquire
  %old = extractvalue { i32, i1 } %pair, 0
  %succeeded = extractvalue { i32, i1 } %pair, 1
  %wide = zext i32 %old to i64
  %flag = zext i1 %succeeded to i64
  call void @show(i64 %wide)
  call void @show(i64 %flag)
  ret void
}

define i32 @main() {
  call void @integers()
  call i32 @puts(ptr @end)
  call void @unused_results(i16 112)
  call void @floats()
  call i32 @puts(ptr @end)
  store i64 5, ptr @cell
  call void @exchange(i32 4, i32 6)
  call void @exchange(i32 5, i32 7)
  call void @exchange(i32 7, i32 0)
  cmpxchg ptr @cell, ptr null, ptr @end seq_cst seq_cst
  %text = atomicrmw xchg ptr @cell, ptr null seq_cst
  call i32 @puts(ptr %text)
  ret i32 0
}
