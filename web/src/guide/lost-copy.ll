define i64 @before_last(i64 %n) {
B0:
  %x = alloca i64
  store i64 1, ptr %x
  br label %B1
B1:
  %last = load i64, ptr %x
  %next = add i64 %last, 3
  store i64 %next, ptr %x
  %more = icmp slt i64 %next, %n
  br i1 %more, label %B1, label %B2
B2:
  ret i64 %last
}
