; Each intrinsic must give what the processor's own instruction gives.
; PRINTS: 23 intrinsics agree

define i32 @pmovmskb(<16 x i8> %a) {
  %result = call i32 @llvm.x86.sse2.pmovmskb.128(<16 x i8> %a)
  ret i32 %result
}

define i32 @movmsk_ps(<4 x float> %a) {
  %result = call i32 @llvm.x86.sse.movmsk.ps(<4 x float> %a)
  ret i32 %result
}

define <8 x i16> @psll_w(<8 x i16> %a, <8 x i16> %b) {
  %result = call <8 x i16> @llvm.x86.sse2.psll.w(<8 x i16> %a, <8 x i16> %b)
  ret <8 x i16> %result
}

define <4 x i32> @psra_d(<4 x i32> %a, <4 x i32> %b) {
  %result = call <4 x i32> @llvm.x86.sse2.psra.d(<4 x i32> %a, <4 x i32> %b)
  ret <4 x i32> %result
}

define <2 x i64> @psrli_q(<2 x i64> %a) {
  %result = call <2 x i64> @llvm.x86.sse2.psrli.q(<2 x i64> %a, i32 7)
  ret <2 x i64> %result
}

define <8 x i16> @psrai_w(<8 x i16> %a) {
  %result = call <8 x i16> @llvm.x86.sse2.psrai.w(<8 x i16> %a, i32 16)
  ret <8 x i16> %result
}

define <8 x i16> @pmulh_w(<8 x i16> %a, <8 x i16> %b) {
  %result = call <8 x i16> @llvm.x86.sse2.pmulh.w(<8 x i16> %a, <8 x i16> %b)
  ret <8 x i16> %result
}

define <8 x i16> @pmulhu_w(<8 x i16> %a, <8 x i16> %b) {
  %result = call <8 x i16> @llvm.x86.sse2.pmulhu.w(<8 x i16> %a, <8 x i16> %b)
  ret <8 x i16> %result
}

define <4 x i32> @pmadd_wd(<8 x i16> %a, <8 x i16> %b) {
  %result = call <4 x i32> @llvm.x86.sse2.pmadd.wd(<8 x i16> %a, <8 x i16> %b)
  ret <4 x i32> %result
}

define <16 x i8> @pavg_b(<16 x i8> %a, <16 x i8> %b) {
  %result = call <16 x i8> @llvm.x86.sse2.pavg.b(<16 x i8> %a, <16 x i8> %b)
  ret <16 x i8> %result
}

define <2 x i64> @psad_bw(<16 x i8> %a, <16 x i8> %b) {
  %result = call <2 x i64> @llvm.x86.sse2.psad.bw(<16 x i8> %a, <16 x i8> %b)
  ret <2 x i64> %result
}

define <8 x i16> @packssdw(<4 x i32> %a, <4 x i32> %b) {
  %result = call <8 x i16> @llvm.x86.sse2.packssdw.128(<4 x i32> %a, <4 x i32> %b)
  ret <8 x i16> %result
}

define <16 x i8> @packuswb(<8 x i16> %a, <8 x i16> %b) {
  %result = call <16 x i8> @llvm.x86.sse2.packuswb.128(<8 x i16> %a, <8 x i16> %b)
  ret <16 x i8> %result
}

define <16 x i8> @pshuf_b(<16 x i8> %a, <16 x i8> %b) {
  %result = call <16 x i8> @llvm.x86.ssse3.pshuf.b.128(<16 x i8> %a, <16 x i8> %b)
  ret <16 x i8> %result
}

define <4 x float> @min_ps(<4 x float> %a, <4 x float> %b) {
  %result = call <4 x float> @llvm.x86.sse.min.ps(<4 x float> %a, <4 x float> %b)
  ret <4 x float> %result
}

define <2 x double> @max_sd(<2 x double> %a, <2 x double> %b) {
  %result = call <2 x double> @llvm.x86.sse2.max.sd(<2 x double> %a, <2 x double> %b)
  ret <2 x double> %result
}

define <4 x float> @cmp_ss(<4 x float> %a, <4 x float> %b) {
  %result = call <4 x float> @llvm.x86.sse.cmp.ss(<4 x float> %a, <4 x float> %b, i8 5)
  ret <4 x float> %result
}

define i32 @ucomineq_sd(<2 x double> %a, <2 x double> %b) {
  %result = call i32 @llvm.x86.sse2.ucomineq.sd(<2 x double> %a, <2 x double> %b)
  ret i32 %result
}

define <4 x i32> @cvtps2dq(<4 x float> %a) {
  %result = call <4 x i32> @llvm.x86.sse2.cvtps2dq(<4 x float> %a)
  ret <4 x i32> %result
}

define <4 x i32> @cvttpd2dq(<2 x double> %a) {
  %result = call <4 x i32> @llvm.x86.sse2.cvttpd2dq(<2 x double> %a)
  ret <4 x i32> %result
}

define i32 @cvttss2si(<4 x float> %a) {
  %result = call i32 @llvm.x86.sse.cvttss2si(<4 x float> %a)
  ret i32 %result
}

define <4 x float> @cvtpd2ps(<2 x double> %a) {
  %result = call <4 x float> @llvm.x86.sse2.cvtpd2ps(<2 x double> %a)
  ret <4 x float> %result
}

define <16 x i8> @maskmov(<16 x i8> %a, <16 x i8> %b) {
  %memory = alloca <16 x i8>
  store <16 x i8> zeroinitializer, ptr %memory
  call void @llvm.x86.sse2.maskmov.dqu(<16 x i8> %a, <16 x i8> %b, ptr %memory)
  %result = load <16 x i8>, ptr %memory
  ret <16 x i8> %result
}
