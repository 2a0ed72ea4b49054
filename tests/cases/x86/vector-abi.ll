; Vectors and wide integers go to C and come from C. A type that C lacks has the C type that travels in the same way.
; PRINTS: 213 131 -36441 -3965809
; PRINTS: 1.5 1.75
; PRINTS: 20 2002, 0110, -3, 42, 4 9 16
; PRINTS: 1001
; PRINTS: 2004 -88 30 58
; PRINTS: 6 9 6
; PRINTS: 210
declare <4 x i32> @c_many(<4 x i32>, <4 x i32>, <4 x i32>, <4 x i32>, <4 x i32>, <4 x i32>, <4 x i32>, <4 x i32>, double, <4 x i32>)
declare <2 x double> @c_variadic(i32, ...)
declare void @c_odd_shapes(<8 x i32>, <4 x i1>, <3 x float>, <1 x i64>, <3 x i64>)
declare i256 @c_wide(i64, i64, i256)

; The last two arguments are on the stack, and the vector there is aligned to 16 bytes. All are live across a call.
define <4 x i32> @many(<4 x i32> %a, <4 x i32> %b, <4 x i32> %c, <4 x i32> %d, <4 x i32> %e, <4 x i32> %f, <4 x i32> %g, <4 x i32> %h, double %x, <4 x i32> %i) {
  %forwards = call <4 x i32> @c_many(<4 x i32> %a, <4 x i32> %b, <4 x i32> %c, <4 x i32> %d, <4 x i32> %e, <4 x i32> %f, <4 x i32> %g, <4 x i32> %h, double %x, <4 x i32> %i)
  %backwards = call <4 x i32> @c_many(<4 x i32> %i, <4 x i32> %h, <4 x i32> %g, <4 x i32> %f, <4 x i32> %e, <4 x i32> %d, <4 x i32> %c, <4 x i32> %b, double %x, <4 x i32> %a)
  %difference = sub <4 x i32> %forwards, %backwards
  ret <4 x i32> %difference
}

define <2 x double> @variadic(<2 x double> %v) {
  %sum = call <2 x double> (i32, ...) @c_variadic(i32 2, <2 x double> %v, <2 x double> <double 0.5, double -0.25>)
  ret <2 x double> %sum
}

define <4 x i1> @odd_shapes(<8 x i32> %long, <4 x i1> %mask, <3 x float> %three, <1 x i64> %one, <3 x i64> %scalars) {
  %doubled = add <8 x i32> %long, %long
  %inverted = xor <4 x i1> %mask, splat (i1 true)
  %negated = fneg <3 x float> %three
  %next = add <1 x i64> %one, splat (i64 1)
  %squares = mul <3 x i64> %scalars, %scalars
  call void @c_odd_shapes(<8 x i32> %doubled, <4 x i1> %inverted, <3 x float> %negated, <1 x i64> %next, <3 x i64> %squares)
  ret <4 x i1> %mask
}

; The address of the result and two words leave three registers, so the top word is on the stack.
define i256 @wide(i64 %a, i64 %b, i256 %number) {
  %square = mul i256 %number, %number
  %result = call i256 @c_wide(i64 %b, i64 %a, i256 %square)
  %next = add i256 %result, 340282366920938463463374607431768211456
  ret i256 %next
}

define <32 x i32> @in_memory(i32 %lane) {
  %vector = insertelement <32 x i32> splat (i32 6), i32 9, i32 %lane
  ret <32 x i32> %vector
}

define i16 @three_shorts(<3 x i16> %lanes) {
  %product = call i16 @llvm.vector.reduce.mul.v3i16(<3 x i16> %lanes)
  ret i16 %product
}
