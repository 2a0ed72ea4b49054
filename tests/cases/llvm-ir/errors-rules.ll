; The verifier's rules, in LLVM's spelling.
; RUN: opt --split-input-file --verify-diagnostics
define i32 @f(i32 %n, i1 %c, ptr %p) {
  ; expected-error @+1 {{ret returns %c of type i1 where @f returns i32}}
  ret i1 %c
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
  ; expected-error @+1 {{the result must be wider}}
  %x = zext i32 %n to i8
  ret i32 0
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
  ; expected-error @+1 {{cannot cast from ptr to i64: use ptrtoint}}
  %x = bitcast ptr %p to i64
  ret i32 0
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
  ; expected-error @+1 {{their sizes differ}}
  %x = bitcast i32 %n to double
  ret i32 0
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
  ; expected-error @+1 {{fadd needs its result to be a float}}
  %x = fadd i32 %n, 1
  ret i32 0
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
  ; expected-error @+1 {{to be i1, but %n has type i32}}
  br i32 %n, label %a, label %a
a:
  ret i32 0
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
  ; expected-error @+1 {{to be a pointer, but the constant 8 has type i64}}
  store i32 1, i64 8
  ret i32 0
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
  ; expected-error @+1 {{has one index too many: i32 has no members}}
  %x = getelementptr i32, ptr %p, i64 0, i64 1
  ret i32 0
}
; -----
%t = type opaque
define i32 @f(i32 %n, i1 %c, ptr %p) {
  ; expected-error @+1 {{needs a type with a size}}
  %x = alloca %t
  ret i32 0
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
  ; expected-error @+1 {{needs a type with a size}}
  %x = alloca [4611686018427387904 x i32]
  ret i32 0
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
  ; expected-error @+1 {{is atomic, so it needs an alignment}}
  %x = load atomic i32, ptr %p acquire
  ret i32 0
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
  ; expected-error @+1 {{cannot have the ordering acquire}}
  store atomic i32 1, ptr %p acquire, align 4
  ret i32 0
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
  ; expected-error @+1 {{cannot apply fadd to i32}}
  %x = atomicrmw fadd ptr %p, i32 1 seq_cst
  ret i32 0
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
  ; expected-error @+1 {{has two cases for 1}}
  switch i32 %n, label %a [ i32 1, label %a i32 1, label %a ]
a:
  ret i32 0
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
  ; expected-error @+1 {{picks lane 4}}
  %x = shufflevector <2 x i8> undef, <2 x i8> undef, <1 x i32> <i32 4>
  ret i32 0
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
  ; expected-error @+1 {{means a member of type i8, not i32}}
  %x = insertvalue { i8 } undef, i32 %n, 0
  ret i32 0
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
  ; expected-error @+1 {{needs an alloca, which %p is not}}
  call void @llvm.lifetime.start.p0(ptr %p)
  ret i32 0
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
  ; expected-error @+1 {{gives a struct of i32 and i1}}
  %x = call i32 @llvm.sadd.with.overflow.i32(i32 %n, i32 1)
  ret i32 0
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
  ; expected-error @+1 {{function that has a personality}}
  resume i32 %n
}
; -----
define i32 @f(i32 %n, i1 %c, ptr %p) {
  ; expected-error @+1 {{does not start with a landingpad}}
  invoke void %p() to label %a unwind label %a
a:
  ret i32 0
}
; -----
define i32 @f() personality ptr @f {
  ; expected-error @+1 {{which only an exception may reach}}
  br label %pad
pad:
  %e = landingpad i8 cleanup
  ret i32 0
}
; -----
; expected-error @+1 {{has no body, so its linkage must be external}}
declare internal void @f()
; -----
declare i32 @g(i64)
define i32 @f(i32 %n, i1 %c, ptr %p) {
  ; expected-warning @+1 {{this calls @g as i32 (i32), but its type is i32 (i64)}}
  %x = call i32 @g(i32 %n)
  ret i32 %x
}
; -----
declare i32 @llvm.ctlz.i32(i32, i8)
define i32 @f(i32 %n) {
  ; expected-error @+1 {{this calls an intrinsic as i32 (i32, i1), which is not its type}}
  %x = call i32 @llvm.ctlz.i32(i32 %n, i1 false)
  ret i32 %x
}
; -----
; An op is checked even if it differs from the one before in one type or attribute alone.
define void @f(ptr %p) {
  store i32 1, ptr %p
  ; expected-error @+1 {{store needs its address to be a pointer}}
  store i32 1, i32 1
  ret void
}
