; RUN: opt --mem2reg

target datalayout = "E-i64:64"

; The first bytes are the most significant: this gives 0x1122AA44, cut to 0x1122.
define i16 @first_half() {
  %x = alloca i32
  store i32 287454020, ptr %x
  %third = getelementptr i8, ptr %x, i64 2
  store i8 -86, ptr %third
  %half = load i16, ptr %x
  ret i16 %half
}

; Byte 2 is bits 8 to 15, and the first two bytes are the high half.
; not: alloca
; check: shl i32 %v, 8
; check: and i32 %v_2, -65281
; check: lshr i32 %v_4, 16
