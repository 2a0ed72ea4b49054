; Calls that must stay, each with its reason. A private function stays for as long as its address is used.
; RUN: opt --inline --report
@table = global ptr @taken

declare i32 @setjmp(ptr)
declare ptr @llvm.returnaddress(i32)

define internal void @taken() { ret void }
define weak void @replaceable() { ret void }
define void @marked() noinline { ret void }
define void @wide() "target-features"="+avx2" { ret void }

define void @jumps(ptr %buffer) {
  %again = call i32 @setjmp(ptr %buffer)
  ret void
}

define ptr @looks_up() {
  %from = call ptr @llvm.returnaddress(i32 0)
  ret ptr %from
}

define void @sized(i32 %n) {
  %bytes = alloca i8, i32 %n
  ret void
}

define void @large() {
  %bytes = alloca [100000 x i8]
  ret void
}

define void @spins() {
  br label %loop
loop:
  br label %loop
}

define void @f(ptr %p) mustprogress {
  call void @taken()
  call void @replaceable()
  call void @marked()
  call void @wide()
  call void @jumps(ptr %p)
  %from = call ptr @looks_up()
  call void @sized(i32 4)
  call void @large()
  call void @spins()
  ret void
}
; check: define internal void @taken
; check: define void @f
; nextln: call void @replaceable
; nextln: call void @marked
; nextln: call void @wide
; nextln: call void @jumps
; nextln: call ptr @looks_up
; nextln: call void @sized
; nextln: call void @large
; nextln: call void @spins
