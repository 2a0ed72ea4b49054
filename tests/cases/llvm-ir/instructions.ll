; Every instruction comes back as it went in.
; RUN: opt

%pair = type { i32, [2 x double] }

define i64 @integers(i32 %a, i32 %b, ptr %p) {
  %1 = add nuw nsw i32 %a, -1
  %2 = sub nsw i32 %1, %b
  %3 = mul i32 %2, 4294967295
  %4 = udiv exact i32 %3, 3
  %5 = sdiv i32 %4, %a
  %6 = urem i32 %5, 7
  %7 = srem i32 %6, %b
  %8 = shl nuw i32 %7, 1
  %9 = lshr exact i32 %8, 1
  %10 = ashr i32 %9, u0x1F
  %11 = and i32 %10, 255
  %12 = or disjoint i32 %11, 256
  %13 = xor i32 %12, %a
  %low = icmp samesign ult i32 %13, 9
  %null = icmp eq ptr %p, null
  %14 = select i1 %low, i1 %null, i1 true
  %15 = trunc nuw i32 %13 to i8
  %16 = zext nneg i8 %15 to i64
  %17 = sext i1 %14 to i64
  %18 = ptrtoint ptr %p to i64
  %19 = ptrtoaddr ptr %p to i64
  %20 = inttoptr i64 %18 to ptr
  %21 = addrspacecast ptr %20 to ptr addrspace(3)
  %frozen = freeze i64 %16
  ret i64 %frozen
}

define float @floats(double %x, i32 %n) {
  %a = fadd fast double %x, 1.5
  %b = fsub nnan ninf double %a, 0x3FB999999999999A
  %c = fmul reassoc nsz arcp contract afn double %b, -2.0e10
  %d = fdiv double %c, %x
  %e = frem double %d, %x
  %f = fneg nnan double %e
  %never = fcmp false double %f, 0.0
  %less = fcmp nnan ult double %f, %x
  %g = select nsz i1 %less, double %f, double %x
  %h = fptrunc contract double %g to float
  %i = fpext float %h to x86_fp80
  %j = fptoui double %g to i8
  %k = fptosi double %g to i64
  %l = uitofp nneg i32 %n to half
  %m = sitofp i32 %n to fp128
  %bits = bitcast float %h to <2 x i16>
  ret float %h
}

define void @memory(ptr %p, i64 %n, <2 x i64> %lanes) {
  %one = alloca %pair, align 16
  %many = alloca i8, i64 %n
  %far = alloca i32, i16 1, align 4, addrspace(5)
  %a = getelementptr inbounds nuw %pair, ptr %p, i64 %n, i32 1, i8 1
  %b = getelementptr nusw i8, ptr %a, i64 -4
  %c = getelementptr %pair, ptr %p, <2 x i64> %lanes, i32 0
  %d = getelementptr i8, ptr %p
  %v = load volatile i32, ptr %b, align 1, !range !0, !noundef !{}
  %w = load atomic i32, ptr %b syncscope("singlethread") acquire, align 4
  store i32 %v, ptr %p
  store atomic volatile i32 %w, ptr %p seq_cst, align 4
  %old = atomicrmw volatile and ptr %p, i32 1 acq_rel, align 4
  %sum = atomicrmw fadd ptr %p, float 1.0 monotonic
  %try = cmpxchg weak volatile ptr %p, i32 %v, i32 %old syncscope("agent") release monotonic, align 8
  fence syncscope("singlethread") seq_cst
  %next = va_arg ptr %p, double
  ret void
}

define <4 x i8> @members(%pair %s, <2 x i8> %v, <vscale x 2 x i8> %scaled) {
  %a = extractvalue %pair %s, 1, 0
  %b = insertvalue %pair poison, double %a, 1, 1
  %c = extractelement <2 x i8> %v, i64 1
  %d = insertelement <2 x i8> <i8 1, i8 poison>, i8 %c, i32 1
  %e = shufflevector <2 x i8> %v, <2 x i8> %d, <4 x i32> <i32 3, i32 poison, i32 0, i32 1>
  %f = shufflevector <vscale x 2 x i8> %scaled, <vscale x 2 x i8> poison, <vscale x 4 x i32> zeroinitializer
  %g = icmp sgt <4 x i8> %e, splat (i8 3)
  ret <4 x i8> %e
}

define float @branches(i8 %n, i1 %c, float %x) {
entry:
  switch i8 %n, label %join [
    i8 -1, label %left
    i8 2, label %join
  ]
left:
  br i1 %c, label %computed, label %join, !prof !1
computed:
  indirectbr ptr blockaddress(@branches, %join), [label %join, label %left]
join:
  %r = phi nnan float [ 1.0, %left ], [ %x, %entry ], [ undef, %computed ], [ %x, %entry ], !fpmath !2
  ret float %r
dead:
  %nothing = phi i32
  switch i32 %nothing, label %dead2 []
dead2:
  unreachable
}

declare i32 @print(ptr, ...)
declare fastcc signext i8 @small(i8 zeroext, ptr byval(%pair) align 8)

define i32 @calls(ptr %f, ptr %p, ...) {
  %1 = call i32 (ptr, ...) @print(ptr noundef nonnull dereferenceable(1) %p, double 1.0)
  %2 = tail call fastcc signext range(i8 0, 4) i8 @small(i8 zeroext 1, ptr byval(%pair) align 8 %p) nounwind #0
  %3 = notail call nnan cc 99 float %f(ptr captures(none) "key"="value" %p) [ "deopt"(i32 1, ptr %p), "empty"() ]
  %4 = call i32 asm sideeffect alignstack inteldialect "mov $0, \22$1\22", "=r,*m"(ptr elementtype(i32) %p)
  callbr void asm "jmp ${0:l}", "!i"() to label %on [label %off]
on:
  %5 = musttail call i32 (ptr, ptr, ...) @calls(ptr %f, ptr %p, ...)
  ret i32 %5
off:
  ret i32 0
}

attributes #0 = { cold memory(argmem: read) "tag" }

!0 = !{i32 0, i32 10}
!1 = !{!"branch_weights", i32 1, i32 9}
!2 = !{float 2.5}

; Flags, orderings, attributes and bundles, which a printer could drop unnoticed, all survive.
; check: add nuw nsw i32
; check: udiv exact
; check: or disjoint
; check: icmp samesign ult
; check: zext nneg
; check: fmul reassoc nsz arcp contract afn
; check: getelementptr inbounds nuw
; check: load volatile i32, ptr %b, align 1, !range !0
; check: cmpxchg weak volatile
; sameln: syncscope("agent") release monotonic
; check: <i32 3, i32 poison, i32 0, i32 1>
; check: [ %x, %entry ], [ undef, %computed ], [ %x, %entry ]
; check: [ "deopt"(i32 1, ptr %p), "empty"() ]
; check: musttail call
; not: exit status
