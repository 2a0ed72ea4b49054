; A function is compared under its alias too. One that the interpreter cannot run is not accused.
; RUN: compare --count=3 compared.ll
@public = alias i32 (), ptr @process

define private i32 @process() {
  %id = call i32 asm "rdtsc", "={ax},~{dx}"()
  ret i32 %id
}

; check: @public: inconclusive
; check: @process: inconclusive
; check: exit status 4
