; The values that only the second return of setjmp needs are spilled, and their slots go to other values before
; longjmp is called.
; NATIVE: the interpreter has no setjmp
; PRINTS: 45

@buffer = global [400 x i8] zeroinitializer, align 16
@cell = global i64 0

declare i32 @_setjmp(ptr) returns_twice
declare void @longjmp(ptr, i32)

define internal i64 @count() {
  %old = load i64, ptr @cell
  %new = add i64 %old, 1
  store i64 %new, ptr @cell
  ret i64 %old
}

define i64 @entry() {
  %a0 = call i64 @count()
  %a1 = call i64 @count()
  %a2 = call i64 @count()
  %a3 = call i64 @count()
  %a4 = call i64 @count()
  %a5 = call i64 @count()
  %a6 = call i64 @count()
  %a7 = call i64 @count()
  %a8 = call i64 @count()
  %a9 = call i64 @count()
  %how = call i32 @_setjmp(ptr @buffer)
  %is.first = icmp eq i32 %how, 0
  br i1 %is.first, label %first, label %second
second:
  %s1 = add i64 %a0, %a1
  %s2 = add i64 %s1, %a2
  %s3 = add i64 %s2, %a3
  %s4 = add i64 %s3, %a4
  %s5 = add i64 %s4, %a5
  %s6 = add i64 %s5, %a6
  %s7 = add i64 %s6, %a7
  %s8 = add i64 %s7, %a8
  %s9 = add i64 %s8, %a9
  ret i64 %s9
first:
  %b0 = call i64 @count()
  %b1 = call i64 @count()
  %b2 = call i64 @count()
  %b3 = call i64 @count()
  %b4 = call i64 @count()
  %b5 = call i64 @count()
  %b6 = call i64 @count()
  %b7 = call i64 @count()
  %b8 = call i64 @count()
  %b9 = call i64 @count()
  store volatile i64 %b0, ptr @cell
  store volatile i64 %b1, ptr @cell
  store volatile i64 %b2, ptr @cell
  store volatile i64 %b3, ptr @cell
  store volatile i64 %b4, ptr @cell
  store volatile i64 %b5, ptr @cell
  store volatile i64 %b6, ptr @cell
  store volatile i64 %b7, ptr @cell
  store volatile i64 %b8, ptr @cell
  store volatile i64 %b9, ptr @cell
  call void @longjmp(ptr @buffer, i32 1)
  ret i64 0
}
