; RUN: run --entry=past_the_end
; RUN: run --entry=index --arg=3
; RUN: run --entry=index --arg=-1
; RUN: run --entry=index --arg=-2147483648
; RUN: run --entry=after_free
; RUN: run --entry=twice_freed
; RUN: run --entry=free_a_slot
; RUN: run --entry=after_return
; RUN: run --entry=after_lifetime
; RUN: run --entry=null
; RUN: run --entry=constant
; RUN: run --entry=overlap
; RUN: run --entry=wrong_type
@text = constant [3 x i8] c"hi\00"

define i64 @past_the_end() {
  %x = alloca i32
  %wide = load i64, ptr %x
  ret i64 %wide
}

define i32 @index(i32 %i) {
  %a = alloca [4 x i32]
  %p = getelementptr inbounds [4 x i32], ptr %a, i64 0, i32 %i
  store i32 %i, ptr %p
  %v = load i32, ptr %p
  ret i32 %v
}

define i8 @after_free() {
  %old = call ptr @malloc(i64 8)
  call void @free(ptr %old)
  %new = call ptr @malloc(i64 8)
  store i8 1, ptr %new
  %v = load i8, ptr %old
  ret i8 %v
}

define void @twice_freed() {
  %p = call ptr @malloc(i64 8)
  call void @free(ptr %p)
  call void @free(ptr %p)
  ret void
}

define void @free_a_slot() {
  %x = alloca i32
  call void @free(ptr %x)
  ret void
}

define ptr @local() {
  %x = alloca i32
  ret ptr %x
}

define void @after_return() {
  %p = call ptr @local()
  store i32 1, ptr %p
  ret void
}

define void @after_lifetime() {
  %x = alloca i32
  call void @llvm.lifetime.start.p0(ptr %x)
  call void @llvm.lifetime.end.p0(ptr %x)
  store i32 1, ptr %x
  ret void
}

define i32 @null() {
  %field = getelementptr i32, ptr null, i64 2
  %v = load i32, ptr %field
  ret i32 %v
}

define void @constant() {
  store i8 72, ptr @text
  ret void
}

define void @overlap() {
  %a = alloca [8 x i8]
  %b = getelementptr i8, ptr %a, i64 2
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 4, i1 false)
  ret void
}

define i32 @wrong_type() {
  %v = call i32 @index(i64 1)
  ret i32 %v
}

declare ptr @malloc(i64)
declare void @free(ptr)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

; Each misuse of memory stops the run and is named. The last element of an array is in bounds.
; check: 8 bytes at offset 0 of an object of 4 bytes
; check: --arg=3
; nextln: 3
; check: at offset -4 of
; check: at offset -8589934592 of
; check: reads memory that has been freed
; check: has already been freed
; check: is not on the heap
; check: after its function or scope has returned
; check: after the end of its lifetime
; check: through a null pointer
; check: this writes a constant
; check: this copy overlap
; check: disagree on the arguments
