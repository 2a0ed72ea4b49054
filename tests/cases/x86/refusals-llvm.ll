; What ordinary C does not need is refused by name, and IR for another target compiles with a note.
; RUN: asm

target triple = "arm64-apple-macosx15.0.0"

declare void @may_throw()
declare i32 @__gxx_personality_v0(...)
declare void @llvm.va_start.p0(ptr)
declare i64 @llvm.readsteadycounter()
declare i32 @printf(ptr, ...)

define void @long_double(ptr %format, fp128 %x) {
  call i32 (ptr, ...) @printf(ptr %format, fp128 %x)
  ret void
}

define void @catches() personality ptr @__gxx_personality_v0 {
  invoke void @may_throw() to label %fine unwind label %caught
fine:
  ret void
caught:
  %exception = landingpad { ptr, i32 } cleanup
  ret void
}

define void @variadic(ptr %list, ...) {
  call void @llvm.va_start.p0(ptr %list)
  ret void
}

define i64 @intrinsic() {
  %cycles = call i64 @llvm.readsteadycounter()
  ret i64 %cycles
}

define void @assembly() {
  call void asm sideeffect "nop", ""()
  ret void
}

define i32 @fine() {
  ret i32 1
}

; check: fine:
; check: the IR was made for arm64-apple
; check: cannot compile @long_double
; sameln: format is not a constant
; check: cannot compile @catches
; sameln: __gxx_personality_v0
; check: cannot compile @variadic
; sameln: va_list of another target
; check: cannot compile @intrinsic
; sameln: @llvm.readsteadycounter
; check: cannot compile @assembly
; sameln: 'asm'
