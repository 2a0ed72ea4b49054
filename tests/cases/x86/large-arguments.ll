; An aggregate of many scalars is passed as its scalars and returned in memory with its own layout, and a `byval`
; argument keeps any alignment, even below an alloca that moves the stack pointer.
; PRINTS: 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 0.5
; PRINTS: 42 17 0.5 guard 77
; PRINTS: 3 4
; PRINTS: 9 misaligned by 0
; PRINTS: 9 misaligned by 0
; PRINTS: 9 misaligned by 0

%record = type { [17 x i32], float }
%page = type { [9 x i64] }

declare %record @c_record(%record)
declare void @c_aligned(i64, i64, i64, i64, i64, i64, i64, ptr byval(%page) align 64)

define %record @record(%record %given) {
  %returned = call %record @c_record(%record %given)
  %changed = insertvalue %record %returned, i32 42, 0, 0
  ret %record %changed
}

define void @aligned(i64 %bytes, ptr byval(%page) align 64 %given) {
  %buffer = alloca i8, i64 %bytes
  store volatile i8 0, ptr %buffer
  call void @c_aligned(i64 1, i64 2, i64 3, i64 4, i64 5, i64 6, i64 7, ptr byval(%page) align 64 %given)
  ret void
}

; A long result is one copy, and the copy takes nothing past its last byte.
define [100001 x i8] @long_result(ptr %source) {
  %bytes = load [100001 x i8], ptr %source
  ret [100001 x i8] %bytes
}
