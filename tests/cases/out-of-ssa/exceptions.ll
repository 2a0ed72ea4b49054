; An edge to a landing pad cannot be split, so the store precedes the invoke and the load follows the pad.
; RUN: opt --out-of-ssa
declare i32 @g()
declare i32 @personality(...)

define i32 @f() personality ptr @personality {
entry:
  %first = invoke i32 @g() to label %again unwind label %pad
again:
  %second = invoke i32 @g() to label %done unwind label %pad
pad:
  %stage = phi i32 [ 0, %entry ], [ %first, %again ]
  %caught = landingpad { ptr, i32 } catch ptr null
  br label %done
done:
  %r = phi i32 [ %second, %again ], [ %stage, %pad ]
  ret i32 %r
}
; check: store i32 %first, ptr %stage.slot
; nextln: %second = invoke
; check: store i32 %second, ptr %r.slot
; check: landingpad
; check: %stage = load i32, ptr %stage.slot
