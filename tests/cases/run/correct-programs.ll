; Each of these is correct C, and none may be accused of undefined behaviour.
; RUN: run --entry=padding
; RUN: run --entry=nan_box
; RUN: run --entry=over_aligned
; RUN: run --entry=numbers
; RUN: run --entry=case_table
; RUN: run --entry=relative_table
; RUN: run --entry=speculated_intrinsic
; RUN: run --entry=fortified --arg=4
; A fortified call still aborts on an overflow, and the inside of a FILE is not supported.
; RUN: run --entry=fortified --arg=5
; RUN: run --entry=inside_of_a_stream
@stdout = external global ptr
@spaced = constant [7 x i8] c"\0B\0C-0x1f"
@binary = constant [6 x i8] c"0b101\00"
@word = constant [5 x i8] c"word\00"
@table = constant [1 x i32] [i32 trunc (i64 sub (i64 ptrtoint (ptr @word to i64), i64 ptrtoint (ptr @table to i64)) to i32)]

; Only the high bits of the middle byte are set. It compares equal to its copy, and prints as a 0.
define i32 @padding() {
  %record = alloca [3 x i8]
  %copy = alloca [3 x i8]
  %cleared = and i8 undef, 15
  %byte = or i8 %cleared, 48
  %value = insertvalue [3 x i8] c"<.>", i8 %byte, 1
  store [3 x i8] %value, ptr %record
  call ptr @memcpy(ptr %copy, ptr %record, i64 3)
  %stream = load ptr, ptr @stdout
  call i64 @fwrite(ptr %record, i64 3, i64 1, ptr %stream)
  %order = call i32 @memcmp(ptr %record, ptr %copy, i64 3)
  ret i32 %order
}

; A block of each size class has an address below 2^47.
define i64 @nan_box() {
  %small = call ptr @malloc(i64 8)
  %large = call ptr @calloc(i64 20000000, i64 1)
  %a = ptrtoint ptr %small to i64
  %b = ptrtoint ptr %large to i64
  %both = or i64 %a, %b
  %high = lshr i64 %both, 47
  ret i64 %high
}

define i64 @over_aligned() {
  %first = alloca i8, align 1048576
  %second = call ptr @aligned_alloc(i64 65536, i64 8)
  %a = ptrtoint ptr %first to i64
  %b = ptrtoint ptr %second to i64
  %both = or i64 %a, %b
  %low = and i64 %both, 65535
  ret i64 %low
}

; -31 + 0 + 5: only C23 knows the prefix 0b.
define i64 @numbers() {
  %text = alloca [9 x i8]
  call ptr @memcpy(ptr %text, ptr @spaced, i64 7)
  %end = getelementptr i8, ptr %text, i64 7
  store i8 0, ptr %end
  %hex = call i64 @strtol(ptr %text, ptr null, i32 0)
  %old = call i64 @strtol(ptr @binary, ptr null, i32 0)
  %new = call i64 @__isoc23_strtol(ptr @binary, ptr null, i32 0)
  %some = add i64 %hex, %old
  %all = add i64 %some, %new
  ret i64 %all
}

define i32 @case_table() {
  %holder = call ptr @__ctype_tolower_loc()
  %table = load ptr, ptr %holder
  %entry = getelementptr inbounds i32, ptr %table, i64 81
  %lower = load i32, ptr %entry
  ret i32 %lower
}

define void @relative_table() {
  %text = call ptr @llvm.load.relative.i32(ptr @table, i32 0)
  call i32 @puts(ptr %text)
  ret void
}

define i32 @speculated_intrinsic() {
  %unused = call i32 @llvm.fptosi.sat.i32.f64(double poison)
  ret i32 %unused
}

define void @fortified(i64 %count) {
  %buffer = alloca [8 x i8]
  store i64 0, ptr %buffer
  call ptr @__memcpy_chk(ptr %buffer, ptr @word, i64 %count, i64 4)
  call i32 (i32, ptr, ...) @__printf_chk(i32 1, ptr %buffer)
  ret void
}

define i32 @inside_of_a_stream() {
  %stream = load ptr, ptr @stdout
  %flags = load i32, ptr %stream
  ret i32 %flags
}

declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare ptr @aligned_alloc(i64, i64)
declare ptr @memcpy(ptr, ptr, i64)
declare i32 @memcmp(ptr, ptr, i64)
declare i64 @fwrite(ptr, i64, i64, ptr)
declare i32 @puts(ptr)
declare i64 @strtol(ptr, ptr, i32)
declare i64 @__isoc23_strtol(ptr, ptr, i32)
declare ptr @__ctype_tolower_loc()
declare ptr @__memcpy_chk(ptr, ptr, i64, i64)
declare i32 @__printf_chk(i32, ptr, ...)
declare ptr @llvm.load.relative.i32(ptr, i32)
declare i32 @llvm.fptosi.sat.i32.f64(double)

; check: --entry=padding
; nextln: <0>
; nextln: 0
; check: --entry=nan_box
; nextln: 0
; check: --entry=over_aligned
; nextln: 0
; check: --entry=numbers
; nextln: -26
; check: --entry=case_table
; nextln: 113
; check: --entry=relative_table
; nextln: word
; not: error
; check: --entry=fortified --arg=5
; nextln: buffer overflow detected
; check: not supported: this reads the inside of a FILE
