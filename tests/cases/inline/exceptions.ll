; The copy's calls unwind to the invoke's pad, its own pad gains that pad's clause, and its resume joins the handler.
; RUN: opt --inline
declare void @work(i32)
declare void @quiet() nounwind
declare i32 @__gxx_personality_v0(...)

define internal i32 @guarded(i32 %x) personality ptr @__gxx_personality_v0 {
entry:
  call void @quiet()
  tail call void @work(i32 0)
  invoke void @work(i32 %x) to label %done unwind label %cleanup
done:
  ret i32 %x
cleanup:
  %thrown = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %thrown
}

define i32 @f(i32 %x) personality ptr @__gxx_personality_v0 {
entry:
  %first = invoke i32 @guarded(i32 %x) to label %next unwind label %catch
next:
  invoke void @work(i32 %first) to label %exit unwind label %catch
exit:
  ret i32 %first
catch:
  %step = phi i32 [ 1, %entry ], [ 2, %next ]
  %caught = landingpad { ptr, i32 } catch ptr null
  ret i32 %step
}
; not: @guarded
; check: call void @quiet()
; nextln: invoke void @work(i32 0)
; nextln: unwind label %catch
; check: %thrown = landingpad
; nextln: cleanup
; nextln: catch ptr null
; check: %step = phi i32
; sameln: [ 1, %cleanup.i ]
