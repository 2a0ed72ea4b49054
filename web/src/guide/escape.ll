declare void @read(ptr)

define i32 @scaled(i1 %big) {
entry:
  %input = alloca i32
  %scale = alloca i32
  store i32 1, ptr %scale
  call void @read(ptr %input)
  br i1 %big, label %grow, label %done
grow:
  store i32 1000, ptr %scale
  br label %done
done:
  %x = load i32, ptr %input
  %k = load i32, ptr %scale
  %r = mul i32 %x, %k
  ret i32 %r
}
