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
