; The unwind table is right at every instruction. unwinding.c runs each function a step at a time, and after
; each step unwinds to the caller and compares the callee-saved registers with those from before the call.
; PRINTS: several_returns ok
; PRINTS: leaf ok
; PRINTS: with_pointer ok
; PRINTS: dynamic ok
; PRINTS: realigned ok
; PRINTS: realigned_dynamic ok
; PRINTS: few_pages ok
; PRINTS: many_pages ok
; PRINTS: many_pages_with_pointer ok
; PRINTS: protected ok

define internal i64 @next(i64 %n) {
  %more = add i64 %n, 1
  ret i64 %more
}

define internal void @touch(ptr %memory) {
  store volatile i8 1, ptr %memory
  ret void
}

define i64 @several_returns(i64 %n) {
  %a = call i64 @next(i64 %n)
  %b = call i64 @next(i64 %a)
  %c = call i64 @next(i64 %b)
  switch i64 %n, label %last [ i64 1, label %first  i64 2, label %second ]
first:
  ret i64 %a
second:
  %d = call i64 @next(i64 %c)
  %sum = add i64 %d, %b
  ret i64 %sum
last:
  %e = call i64 @next(i64 %c)
  %product = mul i64 %e, %a
  %total = add i64 %product, %n
  ret i64 %total
}

define i64 @leaf(i64 %n) noredzone {
  %cell = alloca i64
  store volatile i64 %n, ptr %cell
  %back = load volatile i64, ptr %cell
  ret i64 %back
}

define i64 @with_pointer(i64 %n) "frame-pointer"="all" {
  %a = call i64 @next(i64 %n)
  %is.first = icmp eq i64 %n, 1
  br i1 %is.first, label %early, label %late
early:
  ret i64 %a
late:
  %b = call i64 @next(i64 %a)
  %sum = add i64 %b, %n
  ret i64 %sum
}

define i64 @dynamic(i64 %n) "probe-stack"="inline-asm" {
  %memory = alloca [3000 x i8], i64 %n
  call void @touch(ptr %memory)
  ret i64 %n
}

define i64 @realigned(i64 %n) alignstack(64) {
  %memory = alloca [40 x i8]
  call void @touch(ptr %memory)
  ret i64 %n
}

define i64 @realigned_dynamic(i64 %n) "stackrealign" {
  %fixed = alloca [40 x i8]
  %memory = alloca i8, i64 %n
  call void @touch(ptr %memory)
  call void @touch(ptr %fixed)
  ret i64 %n
}

define i64 @few_pages(i64 %n) "probe-stack"="inline-asm" {
  %memory = alloca [9000 x i8]
  call void @touch(ptr %memory)
  ret i64 %n
}

define i64 @many_pages(i64 %n) "probe-stack"="inline-asm" {
  %memory = alloca [30000 x i8]
  call void @touch(ptr %memory)
  ret i64 %n
}

define i64 @many_pages_with_pointer(i64 %n) "probe-stack"="inline-asm" "frame-pointer"="non-leaf" {
  %memory = alloca [30000 x i8]
  call void @touch(ptr %memory)
  ret i64 %n
}

define i64 @protected(i64 %n) sspreq {
  %a = call i64 @next(i64 %n)
  %sum = add i64 %a, %n
  ret i64 %sum
}
