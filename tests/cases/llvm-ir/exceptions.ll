; RUN: opt --mem2reg

@type = external constant ptr

declare i32 @risky(i32)
declare i32 @personality(...)

; The result of an invoke goes along its normal edge, and the pad stays first in its block.
define i32 @itanium(i1 %c) personality ptr @personality {
entry:
  %x = alloca i32
  store i32 1, ptr %x
  br i1 %c, label %first, label %second
first:
  %a = invoke i32 @risky(i32 1) to label %done unwind label %pad
second:
  store i32 2, ptr %x
  invoke void asm unwind "call thrower", ""() to label %done unwind label %pad
done:
  %r = phi i32 [ %a, %first ], [ 0, %second ]
  ret i32 %r
pad:
  %caught = landingpad { ptr, i32 } cleanup catch ptr @type catch ptr null filter [1 x ptr] [ptr @type]
  %seen = load i32, ptr %x
  %ignored = call i32 @risky(i32 %seen)
  resume { ptr, i32 } %caught
}

define i32 @windows(ptr %p) personality ptr @personality {
entry:
  %x = alloca i32
  %object = alloca i32
  store i32 0, ptr %x
  %a = invoke i32 @risky(i32 1) to label %done unwind label %dispatch
dispatch:
  %choice = catchswitch within none [label %handler] unwind label %tidy
handler:
  %pad = catchpad within %choice [ptr @type, i32 0, ptr %object]
  store i32 5, ptr %x
  call void @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 4, i1 false) [ "funclet"(token %pad) ]
  catchret from %pad to label %done
tidy:
  %cleanup = cleanuppad within none []
  cleanupret from %cleanup unwind to caller
done:
  %r = load i32, ptr %x
  ret i32 %r
}

; The slot merges in the pad, with a phi ahead of the landingpad.
; check: %r = phi i32 [ %a, %first ], [ 0, %second ]
; check: %x_1 = phi i32 [ 1, %first ], [ 2, %second ]
; nextln: landingpad

; A store in a catch handler reaches the merge. The slot that the catchpad names stays in memory.
; check: @windows
; not: %x = alloca
; check: %object = alloca
; check: phi i32 [ 0, %entry ], [ 5, %handler ]
