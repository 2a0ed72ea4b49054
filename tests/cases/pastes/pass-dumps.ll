*** IR Dump At Start ***
; RUN: opt --split-input-file
define void @start() { ret void }
*** IR Dump After SROAPass on start omitted because no change ***
*** IR Pass PassManager<Function> on start ignored ***
*** IR Dump Before Module Verifier ***define void @same_line() { ret void }

; Each dump is a module of its own, also when it starts on its header's line. Headers with no dump add nothing.
; check: define void @start()
; check: -----
; not: -----
; check: define void @same_line()
; not: exit status
