; Each function has poison in some bytes of a slot, and returns a digit from the others.
; PRINTS: 123456
; PASSES: mem2reg

@source = global { i16, i16 } { i16 5, i16 poison }
@target = global i32 0

define i64 @stored_over() {
  %x = alloca i32
  store i32 poison, ptr %x
  store i16 1, ptr %x
  %digit = load i16, ptr %x
  %wide = zext i16 %digit to i64
  ret i64 %wide
}

define i64 @stored_beside() {
  %x = alloca double
  %last = getelementptr i8, ptr %x, i64 7
  store i8 2, ptr %x
  store i8 poison, ptr %last
  %digit = load i8, ptr %x
  %wide = zext i8 %digit to i64
  ret i64 %wide
}

define i64 @part_of_a_lane() {
  %x = alloca <2 x i16>
  store <2 x i16> <i16 3, i16 poison>, ptr %x
  %digit = load i8, ptr %x
  %wide = zext i8 %digit to i64
  ret i64 %wide
}

define i64 @lanes_in_an_integer() {
  %x = alloca i32
  store <2 x i16> <i16 4, i16 poison>, ptr %x
  %digit = load i16, ptr %x
  %wide = zext i16 %digit to i64
  ret i64 %wide
}

define i64 @copied_through() {
  %x = alloca i32
  call void @llvm.memcpy.p0.p0.i64(ptr %x, ptr @source, i64 4, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr @target, ptr %x, i64 4, i1 false)
  %digit = load i16, ptr @target
  %wide = zext i16 %digit to i64
  ret i64 %wide
}

define i64 @filled_in_part() {
  %x = alloca i32
  %high = getelementptr i8, ptr %x, i64 2
  store i32 6, ptr %x
  call void @llvm.memset.p0.i64(ptr %high, i8 poison, i64 2, i1 false)
  %digit = load i16, ptr %x
  %wide = zext i16 %digit to i64
  ret i64 %wide
}

define i64 @append(i64 %digits, ptr %function) {
  %digit = call i64 %function()
  %shifted = mul i64 %digits, 10
  %more = add i64 %shifted, %digit
  ret i64 %more
}

define i64 @entry() {
  %a = call i64 @append(i64 0, ptr @stored_over)
  %b = call i64 @append(i64 %a, ptr @stored_beside)
  %c = call i64 @append(i64 %b, ptr @part_of_a_lane)
  %d = call i64 @append(i64 %c, ptr @lanes_in_an_integer)
  %e = call i64 @append(i64 %d, ptr @copied_through)
  %f = call i64 @append(i64 %e, ptr @filled_in_part)
  ret i64 %f
}
