define i64 @juggle(i64 %x, i64 %y) {
B0:
  %a = alloca i64
  %b = alloca i64
  store i64 %x, ptr %a
  store i64 %y, ptr %b
  br label %B1
B1:
  %p = load i64, ptr %a
  %q = load i64, ptr %b
  %wrong = icmp sgt i64 %p, %q
  br i1 %wrong, label %B2, label %B3
B2:
  store i64 %q, ptr %a
  store i64 %p, ptr %b
  br label %B1
B3:
  %gap = sub i64 %q, %p
  ret i64 %gap
}
