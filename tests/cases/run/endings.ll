; RUN: run --entry=forever --fuel=1000
; RUN: run --entry=recurse
; RUN: run --entry=hoard
; RUN: run --entry=leave
; RUN: run --entry=give_up
; RUN: run --entry=outside --arg=false
; RUN: run --entry=outside --arg=true
; RUN: run --entry=leaf
; RUN: run --entry=outside
; RUN: run --entry=outside --arg=2
define void @forever() {
  br label %loop
loop:
  br label %loop
}

define void @recurse() {
  call void @recurse()
  ret void
}

define void @hoard() {
  call ptr @malloc(i64 1000000000)
  ret void
}

define i32 @leave() {
  call i32 @putchar(i32 33)
  call void @exit(i32 3)
  unreachable
}

define void @give_up() {
  call void @abort()
  unreachable
}

define i32 @outside(i1 %asks) {
  br i1 %asks, label %ask, label %done
ask:
  call i32 @getpid()
  br label %done
done:
  ret i32 0
}

declare ptr @malloc(i64)
declare i32 @putchar(i32)
declare void @exit(i32)
declare void @abort()
declare i32 @getpid()

; Each way for a run to end has its own message. An unknown function matters only once it is called.
; check: the run is out of fuel
; check: calls nest more than
; check: more than the 256 MiB
; check: --entry=leave
; nextln: !
; nextln: 3
; check: the program calls abort
; check: --arg=false
; nextln: 0
; check: not supported: @getpid
; check: no function @leaf
; check: takes 1 argument, and is given 0
; check: '2' is not a value for %asks
