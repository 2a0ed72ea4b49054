// Decimal constants of the rarer floats, and `bf16`, which must be rounded only once from a wider type.
// PRINTS: 3f81 3f80 3f81 5f01 4049 7f80
// PRINTS: 0.0999756 0.1 0.1

func.func private @show_bits(i16, i16, i16, i16, i16, i16)
func.func private @show(f16, f80, f128)

func.func @run(%above_tie: f64, %large: i64) {
  %once = arith.truncf %above_tie : f64 to bf16
  %single = arith.truncf %above_tie : f64 to f32
  %twice = arith.truncf %single : f32 to bf16
  %extended = arith.extf %above_tie : f64 to f80
  %from_extended = arith.truncf %extended : f80 to bf16
  %wide = arith.extui %large : i64 to i128
  %from_int = arith.uitofp %wide : i128 to bf16
  %pi = arith.constant 3.14159 : bf16
  %huge = arith.constant 3.0e38 : bf16
  %infinite = arith.mulf %huge, %pi : bf16
  %a = arith.bitcast %once : bf16 to i16
  %b = arith.bitcast %twice : bf16 to i16
  %c = arith.bitcast %from_extended : bf16 to i16
  %d = arith.bitcast %from_int : bf16 to i16
  %e = arith.bitcast %pi : bf16 to i16
  %f = arith.bitcast %infinite : bf16 to i16
  call @show_bits(%a, %b, %c, %d, %e, %f) : (i16, i16, i16, i16, i16, i16) -> ()
  %half = arith.constant 0.1 : f16
  %long = arith.constant 0.1 : f80
  %quad = arith.constant 0.1 : f128
  call @show(%half, %long, %quad) : (f16, f80, f128) -> ()
  return
}
