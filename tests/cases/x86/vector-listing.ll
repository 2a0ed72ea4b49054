; A vector that is only copied stays whole, and one that is computed with is loaded lane by lane.
; RUN: asm

; check: copy:
; not: movzb
; check: movq
define void @copy(ptr %to, ptr %from) {
  %bytes = load <16 x i8>, ptr %from
  store <16 x i8> %bytes, ptr %to
  ret void
}

; check: scale:
; not: movq
; check: mulsd
; check: mulsd
define void @scale(ptr %pair) {
  %numbers = load <2 x double>, ptr %pair
  %squares = fmul <2 x double> %numbers, %numbers
  store <2 x double> %squares, ptr %pair
  ret void
}

; check: add_wide:
; check: adcq
define i192 @add_wide(i192 %a, i192 %b) {
  %sum = add i192 %a, %b
  ret i192 %sum
}

; check: fill:
; check: copy
define void @fill(ptr %pair) {
  store <2 x ptr> splat (ptr @copy), ptr %pair
  ret void
}
