; The program behind the file names in the docs' commands. Its parameter is narrow, so that every run is short.

define i64 @fib(i8 %n) {
entry:
  %this = alloca i64
  %next = alloca i64
  store i64 0, ptr %this
  store i64 1, ptr %next
  br label %loop
loop:
  %left = phi i8 [ %n, %entry ], [ %fewer, %loop ]
  %a = load i64, ptr %this
  %b = load i64, ptr %next
  %sum = add i64 %a, %b
  store i64 %b, ptr %this
  store i64 %sum, ptr %next
  %fewer = sub i8 %left, 1
  %more = icmp sgt i8 %left, 0
  br i1 %more, label %loop, label %done
done:
  ret i64 %a
}

define i32 @main() {
  %value = call i64 @fib(i8 10)
  ret i32 0
}
