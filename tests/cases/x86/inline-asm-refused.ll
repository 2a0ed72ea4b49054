; Inline assembly that is not understood is refused by name, and a symbol's name stays a name in a template.
; RUN: asm

@"a\0Aret" = internal global i32 0

define void @named() {
  call void asm sideeffect "incl ${0:c}(%rip)", "i"(ptr @"a\0Aret")
  ret void
}

define void @on_the_x87_stack(x86_fp80 %x) {
  call void asm sideeffect "", "{st}"(x86_fp80 %x)
  ret void
}

define void @not_constant(i32 %x) {
  call void asm sideeffect "int $0", "i"(i32 %x)
  ret void
}

define void @unknown_clobber() {
  call void asm sideeffect "", "~{cr3}"()
  ret void
}

define void @unknown_modifier(double %x) {
  call void asm sideeffect "vzeroupper # ${0:t}", "x"(double %x)
  ret void
}

define void @no_such_operand() {
  call void asm sideeffect "incl $1", ""()
  ret void
}

define void @crowded(i8 %x) {
  call void asm sideeffect "", "Q,Q,Q,Q,Q"(i8 %x, i8 %x, i8 %x, i8 %x, i8 %x)
  ret void
}

define void @frame_pointer() "frame-pointer"="all" {
  call void asm sideeffect "", "~{rbp}"()
  ret void
}

define void @jumping() {
  callbr void asm "jmp ${0:l}", "!i"() to label %next [label %next]
next:
  ret void
}

; check: incl
; sameln: ret(%rip)
; check: the constraint '{st}'
; check: the constraint 'i'
; check: the clobber 'cr3'
; check: cannot compile @unknown_modifier
; check: cannot compile @no_such_operand
; check: more operands than there are registers
; check: uses rbp where the frame needs that register
; check: cannot compile @jumping
; sameln: 'callbr'
