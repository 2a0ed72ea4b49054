; RUN: run --entry=copy
; RUN: run --entry=bit_field --arg=7
; RUN: run --entry=bit_field --arg=7 --mem2reg
; RUN: run --entry=bit_field --arg=15
; RUN: run --entry=poison_spreads
; RUN: run --entry=frozen
; RUN: run --entry=overflow --arg=2147483646
; RUN: run --entry=overflow --arg=2147483647
; RUN: run --entry=divide --arg=7 --arg=0
; RUN: run --entry=divide --arg=-2147483648 --arg=-1
; RUN: run --entry=print
@format = constant [3 x i8] c"%d\00"

define { i32, i8 } @copy() {
  %x = alloca { i32, i8 }
  store i32 5, ptr %x
  %v = load { i32, i8 }, ptr %x
  ret { i32, i8 } %v
}

; Only the low three bits are ever written.
define i32 @bit_field(i8 %mask) {
  %x = alloca i8
  %old = load i8, ptr %x
  %cleared = and i8 %old, -8
  %set = or i8 %cleared, 5
  store i8 %set, ptr %x
  %new = load i8, ptr %x
  %field = and i8 %new, %mask
  %is_five = icmp eq i8 %field, 5
  br i1 %is_five, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

define i8 @poison_spreads() {
  %cleared = and i8 poison, 0
  ret i8 %cleared
}

define i8 @frozen() {
  %v = freeze i8 poison
  %zero = sub i8 %v, %v
  ret i8 %zero
}

define i32 @overflow(i32 %n) {
  %next = add nsw i32 %n, 1
  %grows = icmp sgt i32 %next, %n
  br i1 %grows, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 0
}

define i32 @divide(i32 %a, i32 %b) {
  %q = sdiv i32 %a, %b
  ret i32 %q
}

define void @print() {
  call i32 (ptr, ...) @printf(ptr @format, i32 undef)
  ret void
}

declare i32 @printf(ptr, ...)

; Definedness is tracked bit by bit, so a bit field may be read beside unwritten bits, before and after promotion.
; check: {5, undef}
; check: --arg=7
; nextln: 1
; check: --arg=7 --mem2reg
; nextln: 1
; check: --arg=15
; nextln: the condition of this branch is uninitialised

; Poison survives a mask, a frozen value is one value, and undefined behaviour stops the run.
; check: --entry=poison_spreads
; nextln: poison
; check: --entry=frozen
; nextln: 0
; check: --arg=2147483646
; nextln: 1
; check: the condition of this branch is poison
; check: this divides by zero
; check: this division overflows
; check: an argument of this call is uninitialised
