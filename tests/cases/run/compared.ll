; A function is compared under its alias too. One that the interpreter cannot run is not accused.
; RUN: compare --count=3 compared.ll
@public = alias i32 (), ptr @process

define private i32 @process() {
  %id = call i32 @getpid()
  ret i32 %id
}

declare i32 @getpid()
