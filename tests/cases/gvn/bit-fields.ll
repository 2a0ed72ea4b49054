; RUN: opt --gvn --adce
; PASSES: gvn
; PRINTS: 5170190

; Both fields come back out of the word that they were packed into.
define i32 @packed(i8 %a, i8 %b) {
  %low = and i8 %a, 7
  %cleared = and i8 undef, -8
  %first = or i8 %cleared, %low
  %high = and i8 %b, 31
  %raised = shl i8 %high, 3
  %kept = and i8 %first, 7
  %word = or i8 %kept, %raised
  %low_again = and i8 %word, 7
  %high_again = lshr i8 %word, 3
  %sum = add i8 %low_again, %high_again
  %wide = zext i8 %sum to i32
  ret i32 %wide
}

; The field is too wide for its place, so the shift loses its top bit.
define i32 @truncated(i8 %b) {
  %high = and i8 %b, 63
  %raised = shl i8 %high, 3
  %back = lshr i8 %raised, 3
  %wide = zext i8 %back to i32
  ret i32 %wide
}

; The two parts overlap in one bit, and a sign extension may set the bits above.
define i32 @overlapping(i8 %a, i8 %b) {
  %low = and i8 %a, 7
  %high = shl i8 %b, 2
  %word = or i8 %low, %high
  %field = and i8 %word, 7
  %signed = sext i8 %b to i32
  %byte = and i32 %signed, 255
  %wide = zext i8 %field to i32
  %sum = add i32 %wide, %byte
  ret i32 %sum
}

define i64 @entry() {
  %packed = call i32 @packed(i8 10, i8 35)
  %truncated = call i32 @truncated(i8 49)
  %overlapping = call i32 @overlapping(i8 1, i8 -71)
  %a = mul i32 %packed, 1000000
  %b = mul i32 %truncated, 10000
  %ab = add i32 %a, %b
  %abc = add i32 %ab, %overlapping
  %result = zext i32 %abc to i64
  ret i64 %result
}

; check: %sum = add i8 %low, %high
; check: %back = lshr i8 %raised, 3
; check: %field = and i8 %word, 7
; check: %byte = and i32 %signed, 255
