%pt = type { i32, i32 }

define i32 @area(i32 %w, i1 %tall) {
entry:
  %p = alloca %pt
  %y = getelementptr %pt, ptr %p, i32 0, i32 1
  store i32 %w, ptr %p
  store i32 2, ptr %y
  br i1 %tall, label %raise, label %done
raise:
  store i32 9, ptr %y
  br label %done
done:
  %a = load i32, ptr %p
  %b = load i32, ptr %y
  %r = mul i32 %a, %b
  ret i32 %r
}
