; Frames that fill several segments of the interpreter's stack keep their values, down and up again, twice.
; Each descent sums 1 to 12000, which is 72006000.
; RUN: run
define i64 @sum(i64 %n) {
  %is_last = icmp eq i64 %n, 0
  br i1 %is_last, label %last, label %more
last:
  ret i64 0
more:
  %ballast = insertvalue [100 x i64] zeroinitializer, i64 %n, 99
  %less = sub i64 %n, 1
  %rest = call i64 @sum(i64 %less)
  %own = extractvalue [100 x i64] %ballast, 99
  %total = add i64 %rest, %own
  ret i64 %total
}

define i64 @entry() {
  %first = call i64 @sum(i64 12000)
  %second = call i64 @sum(i64 12000)
  %both = add i64 %first, %second
  ret i64 %both
}

; check: 144012000
