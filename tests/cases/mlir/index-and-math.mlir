// RUN: opt
func.func @indices(%a: i32) -> i1 {
  %minus = index.constant -3
  %yes = index.bool.constant true
  %bits = index.sizeof
  %wide = index.casts %a : i32 to index
  %quotient = index.floordivs %wide, %minus
  %narrow = index.castu %quotient : index to i8
  %below = index.cmp ult(%quotient, %bits)
  return %below : i1
}

func.func @math(%x: f32, %v: vector<2xf64>, %n: i32) {
  %root = math.rsqrt %v fastmath<afn> : vector<2xf64>
  %angle = math.atan2 %x, %x : f32
  %fused = math.fma %x, %x, %angle : f32
  %power = math.fpowi %x, %n : f32, i32
  %cube = math.ipowi %n, %n : i32
  %ones = math.ctpop %n : i32
  %held = math.clampf %x to [%angle, %fused] : f32
  %sin, %cos = math.sincos %x : f32
  %finite = math.isfinite %v : vector<2xf64>
  return
}

// The ops of index and math whose syntax is irregular print in their custom forms.
// check: index.bool.constant true
// check: index.casts %a : i32 to index
// check: index.cmp ult(%quotient, %bits)
// check: math.rsqrt %v fastmath<afn>
// check: math.fpowi %x, %n : f32, i32
// check: math.clampf %x to [%angle, %fused]
// check: %sin, %cos = math.sincos
