; Sections and lists of constructors run by priority, then in the order of the text. Handlers of atexit run before
; destructors. quick_exit runs only its own handlers, and _Exit none; neither flushes an unfinished line.
; RUN: run --entry=returns
; RUN: run --entry=exits
; RUN: run --entry=exits_quickly
; RUN: run --entry=exits_at_once
@plain = internal global [2 x ptr] [ptr @d, ptr @e], section ".init_array"
@numbered = internal global ptr @c, section ".init_array.00300"
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }]
    [{ i32, ptr, ptr } { i32 65535, ptr @count, ptr null }, { i32, ptr, ptr } { i32 200, ptr @b, ptr null }]
@earliest = internal global ptr @a, section ".preinit_array"
@last = internal global [2 x ptr] [ptr @b, ptr @a], section ".fini_array"
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 200, ptr @c, ptr null }]

define internal void @a() {
  call i32 @putchar(i32 97)
  ret void
}

define internal void @b() {
  call i32 @putchar(i32 98)
  ret void
}

define internal void @c() {
  call i32 @putchar(i32 99)
  ret void
}

define internal void @d() {
  call i32 @putchar(i32 100)
  ret void
}

define internal void @e() {
  call i32 @putchar(i32 101)
  ret void
}

; A constructor gets the arguments of main. This one prints argc, and ends the line.
define internal void @count(i32 %argc, ptr %argv) {
  %digit = add i32 %argc, 48
  call i32 @putchar(i32 %digit)
  call i32 @putchar(i32 10)
  ret void
}

define internal void @flush() {
  call i32 @fflush(ptr null)
  ret void
}

define void @returns() {
  call i32 @atexit(ptr @d)
  call i32 @atexit(ptr @e)
  call i32 @at_quick_exit(ptr @flush)
  call i32 @at_quick_exit(ptr @c)
  call i32 @putchar(i32 62)
  ret void
}

define void @exits() {
  call void @returns()
  call void @exit(i32 1)
  unreachable
}

define void @exits_quickly() {
  call void @returns()
  call void @quick_exit(i32 2)
  unreachable
}

define void @exits_at_once() {
  call void @returns()
  call void @_Exit(i32 3)
  unreachable
}

declare i32 @putchar(i32)
declare i32 @fflush(ptr)
declare i32 @atexit(ptr)
declare i32 @at_quick_exit(ptr)
declare void @exit(i32)
declare void @quick_exit(i32)
declare void @_Exit(i32)

; check: --entry=returns
; nextln: abcde1
; nextln: >edabc
; check: --entry=exits
; nextln: abcde1
; nextln: >edabc
; nextln: 1
; check: --entry=exits_quickly
; nextln: abcde1
; nextln: >c
; nextln: 2
; check: --entry=exits_at_once
; nextln: abcde1
; nextln: 3
