; Aliases and \01 names lead to the same functions and globals as plain names do, also as entries.
; RUN: run
; RUN: run --entry=twice --arg=4 --passes=remove-dead-values
; RUN: run --entry=verbatim
; RUN: run --entry=weak_symbols
; RUN: run --entry=section_bounds
@main = alias i32 (i16, ptr, ptr), ptr @start
@twice = alias i32 (i32), ptr @twice.inner
@twice.inner = internal alias i32 (i32), ptr @double
@"\01count" = global i32 20
@count = external global i32
@__start_table = external global i32

define private i32 @double(i32 %n) {
  %sum = add i32 %n, %n
  ret i32 %sum
}

; main needs no arguments, whatever the width of argc. Its environment is empty.
define internal i32 @start(i16 %argc, ptr %argv, ptr %environment) {
  %first = load ptr, ptr %environment
  %is_empty = icmp eq ptr %first, null
  %wide = zext i16 %argc to i32
  %result = select i1 %is_empty, i32 %wide, i32 -1
  ret i32 %result
}

; 2 * (20 + |-1|)
define i32 @"\01verbatim"() {
  %count = load i32, ptr @count
  %one = call i32 @"\01abs"(i32 -1)
  %sum = add i32 %count, %one
  %result = call i32 @"\01twice"(i32 %sum)
  ret i32 %result
}

; A weak symbol is null only if the C library lacks it too.
define [2 x i1] @weak_symbols() {
  %has_labs = icmp ne ptr @labs, null
  %has_other = icmp ne ptr @other, null
  %first = insertvalue [2 x i1] poison, i1 %has_labs, 0
  %both = insertvalue [2 x i1] %first, i1 %has_other, 1
  ret [2 x i1] %both
}

define i1 @section_bounds() {
  %is_before = icmp ult ptr @__start_table, @count
  ret i1 %is_before
}

declare i32 @"\01abs"(i32)
declare i32 @"\01twice"(i32)
declare extern_weak i64 @labs(i64)
declare extern_weak void @other()

; check: ==== run
; nextln: 1
; check: --entry=twice
; nextln: 8
; check: --entry=verbatim
; nextln: 42
; check: --entry=weak_symbols
; nextln: [1, 0]
; check: not supported
; sameln: @__start_table
