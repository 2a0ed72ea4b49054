; Globals, their constants, and all that may stand around a function.
; RUN: opt
source_filename = "dir\5Csymbols.c"
target datalayout = "e-m:e-p270:32:32-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"
module asm ".globl marker"

%outer = type { %"inner one", ptr }
%"inner one" = type <{ i8, i32 }>
%0 = type {}
%hidden = type opaque

$shared = comdat any
$"odd name" = comdat largest

@0 = private unnamed_addr constant [5 x i8] c"\22\\\FFa\00", align 1
@floats = global { float, float, double, double } { float 0x3FB99999A0000000, float 0x7FF4000000000000, double -0.0, double 0x7FF0000000000000 }
@others = global { half, bfloat, x86_fp80, fp128, ppc_fp128 } { half 1.5, bfloat 0xR3F80, x86_fp80 0xK3FFFA000000000000000, fp128 0xL00000000000000013FFF000000000000, ppc_fp128 0xM3FF00000000000000000000000000001 }
@wide = global { i128, i256, i256 } { i128 340282366920938463463374607431768211455, i256 -5, i256 340282366920938463463374607431768211456 }
@nested = internal global [2 x %outer] [%outer { %"inner one" <{ i8 1, i32 2 }>, ptr @0 }, %outer zeroinitializer]
@numbers = constant [3 x i16] [i16 1, i16 -2, i16 3], section ".numbers", partition "part", align 2, code_model "large"
@holes = global [2 x i1] [i1 true, i1 undef]
@empty = global { %0, [0 x i8] } { %0 {}, [0 x i8] [] }
@lanes = global <2 x ptr> <ptr @wide, ptr null>
@huge = common global [1099511627776 x i8] zeroinitializer
@relative = global i32 trunc (i64 sub nsw (i64 ptrtoint (ptr dso_local_equivalent @shared to i64), i64 ptrtoint (ptr @relative to i64)) to i32)
@inside = global ptr getelementptr inbounds inrange(-2, 4) ([3 x i16], ptr @numbers, i64 0, i64 1)
@elsewhere = external dllimport global %hidden
@maybe = extern_weak hidden global i32
@"per thread" = weak_odr dso_local protected thread_local(initialexec) local_unnamed_addr addrspace(1) externally_initialized global i32 0, comdat($"odd name"), no_sanitize_address, !tag !0 #0
@llvm.used = appending global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @"per thread" to ptr)], section "llvm.metadata"
@second = internal unnamed_addr alias i16, getelementptr (i8, ptr @numbers, i64 2)
@picked = dso_local ifunc void (), ptr @picker

define linkonce_odr dso_local hidden coldcc noundef ptr @shared(ptr %"a b", i32) unnamed_addr inlinehint #0 section ".text.shared" comdat align 16 gc "shadow-stack" prefix i32 7 prologue <{ i8, i8 }> <{ i8 -112, i8 -112 }> !tag !0 {
"first block":
  call void @picked()
  ret ptr %"a b"
}

define internal ptr @picker() nounwind align 4 cold {
  ret ptr no_cfi @shared
}

declare !tag !0 extern_weak preserve_nonecc void @far(target("spirv.Image", i32, 1), ...) addrspace(1)

attributes #0 = { "kind"="shared" }

!names = !{!0}

!0 = distinct !{!0, !"text", ptr @numbers, null}

; Exact floats, wide integers, constant expressions and every qualifier of a symbol come back unchanged.
; check: float 0x3FB99999A0000000, float 0x7FF4000000000000, double -0.000000e+00
; check: i256 340282366920938463463374607431768211456
; check: section ".numbers", partition "part", align 2, code_model "large"
; check: inrange(-2, 4)
; check: weak_odr dso_local protected thread_local(initialexec)
; check: ifunc void (), ptr @picker
; check: gc "shadow-stack" prefix i32 7 prologue
; not: exit status
