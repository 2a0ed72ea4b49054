; The uses of vectors and wide integers that have no code, each refused by its own name.
; RUN: asm

; check: cannot compile @scalable
; sameln: vscale x 4 x i32
define void @scalable(ptr %p) {
  %v = load <vscale x 4 x i32>, ptr %p
  ret void
}

; check: cannot compile @beyond_sse2
; sameln: @llvm.x86.sse3.hadd.ps
define <4 x float> @beyond_sse2(<4 x float> %v) {
  %sums = call <4 x float> @llvm.x86.sse3.hadd.ps(<4 x float> %v, <4 x float> %v)
  ret <4 x float> %sums
}

; check: cannot compile @exported
; sameln: register of AVX
define <8 x float> @exported(ptr %p) "target-features"="+avx" {
  %v = call <8 x float> @private(ptr %p)
  ret <8 x float> %v
}

; not: cannot compile @private
define internal <8 x float> @private(ptr %p) "target-features"="+avx" {
  ret <8 x float> zeroinitializer
}

; check: cannot compile @three_doubles
; sameln: <3 x double>
define <3 x double> @three_doubles() {
  ret <3 x double> zeroinitializer
}
