; The attributes that shape a frame are honoured, in a group or inline. frames.c observes each from outside.
; PRINTS: guards: 0 1 1 1 0 1
; PRINTS: realigned: 0 0 0 789
; PRINTS: chained: 1
; PRINTS: below the stack pointer: 0
; PRINTS: guard page hit: 1 1 1

declare void @fill(ptr, i64)
declare i64 @misalignment(ptr, i64)
declare i64 @stack_misalignment()
declare i64 @follows_chain()
declare ptr @llvm.stacksave.p0()

define void @large_array(i64 %bytes) #0 {
  %array = alloca [16 x i8], align 8
  call void @fill(ptr %array, i64 %bytes)
  ret void
}

define void @array_in_struct(i64 %bytes) sspstrong {
  %record = alloca { i32, [4 x i8] }, align 8
  call void @fill(ptr %record, i64 %bytes)
  ret void
}

define void @address_taken(i64 %bytes) sspstrong {
  %word = alloca i64
  call void @fill(ptr %word, i64 %bytes)
  ret void
}

; The array lies above the other variable, so its overflow reaches the guard first.
define void @array_first(i64 %bytes) sspstrong {
  %array = alloca [16 x i8], align 8
  %word = alloca i64
  call void @fill(ptr %word, i64 8)
  call void @fill(ptr %array, i64 %bytes)
  ret void
}

define i64 @aligned_slot() "stackrealign" {
  %slot = alloca [16 x i8], align 16
  %low = call i64 @misalignment(ptr %slot, i64 16)
  ret i64 %low
}

define i64 @aligned_dynamic(i64 %count) "stackrealign" {
  %slot = alloca [16 x i8], align 16
  %more = alloca i8, i64 %count, align 16
  %a = call i64 @misalignment(ptr %slot, i64 16)
  %b = call i64 @misalignment(ptr %more, i64 16)
  %either = or i64 %a, %b
  ret i64 %either
}

define i64 @aligned_call() #1 {
  %low = call i64 @stack_misalignment()
  ret i64 %low
}

define i64 @stack_argument(i64 %0, i64 %1, i64 %2, i64 %3, i64 %4, i64 %5, i64 %seventh) alignstack(128) {
  ret i64 %seventh
}

define i64 @chained() "frame-pointer"="all" {
  %found = call i64 @follows_chain()
  ret i64 %found
}

define i64 @is_below_stack_pointer() noredzone {
  %slot = alloca i64
  store volatile i64 0, ptr %slot
  %top = call ptr @llvm.stacksave.p0()
  %is.below = icmp ult ptr %slot, %top
  %result = zext i1 %is.below to i64
  ret i64 %result
}

define void @two_pages(i64 %unused) #2 {
  %memory = alloca [12000 x i8]
  store volatile i8 1, ptr %memory
  ret void
}

define void @many_pages(i64 %unused) #2 {
  %memory = alloca [90000 x i8]
  store volatile i8 1, ptr %memory
  ret void
}

define void @dynamic_pages(i64 %bytes) #2 {
  %memory = alloca i8, i64 %bytes
  store volatile i8 1, ptr %memory
  ret void
}

attributes #0 = { ssp "stack-protector-buffer-size"="8" }
attributes #1 = { alignstack=64 }
attributes #2 = { "probe-stack"="inline-asm" }
