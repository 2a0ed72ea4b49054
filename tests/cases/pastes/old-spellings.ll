; LLVM 3's spellings of linkage, aliases, labels, landing pads and constant expressions.
; RUN: opt --split-input-file

@hidden = linker_private constant i32 5
@other = alias weak i32* @hidden

define void @catching() {
  invoke void @catching() to label %3 unwind label %7
;<label>:7
  %8 = landingpad { i8*, i32 } personality i8* bitcast (i32 (...)* @__gxx_personality_v0 to i8*) cleanup
  resume { i8*, i32 } %8
; <label>:3
  ret void
}

declare i32 @__gxx_personality_v0(...)

; check: @hidden = private constant
; nextln: @other = weak alias i32, ptr @hidden
; check: @catching() personality ptr @__gxx_personality_v0
; check: to label %bb3 unwind label %7
; not: exit status
