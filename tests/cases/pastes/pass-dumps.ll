*** IR Dump At Start ***
; RUN: opt --split-input-file
define void @start() { ret void }
*** IR Dump After SROAPass on start omitted because no change ***
*** IR Pass PassManager<Function> on start ignored ***
*** IR Dump Before Module Verifier ***define void @same_line() { ret void }
