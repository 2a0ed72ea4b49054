// Calls to and from C: arguments on the stack, several results, callbacks and booleans.
// PRINTS: received 1 2 3 4 5 6 -7 8, 0.5 1.5 2.5 3.5 4.5 5.5 6.5 7.5 8.5 9.5, true
// PRINTS: 14 2
// PRINTS: 3 1.5
// PRINTS: 1 2.5 3 4
// PRINTS: 10.5
// PRINTS: 81 9

func.func private @receive(i64, i64, i64, i64, i64, i64, i8 {llvm.signext}, i32, f64, f64, f64, f64, f64, f64, f64, f64, f32, f64, i1)

// Hands its arguments on in another order, so that they change places between registers and the stack.
func.func @forward(%h: i32, %g: i8, %f: i64, %e: i64, %d: i64, %c: i64, %b: i64, %a: i64,
                   %x9: f64, %x8: f32, %x7: f64, %x6: f64, %x5: f64, %x4: f64, %x3: f64, %x2: f64, %x1: f64, %x0: f64) {
  %odd = arith.trunci %g : i8 to i1
  call @receive(%a, %b, %c, %d, %e, %f, %g, %h, %x0, %x1, %x2, %x3, %x4, %x5, %x6, %x7, %x8, %x9, %odd)
    : (i64, i64, i64, i64, i64, i64, i8, i32, f64, f64, f64, f64, f64, f64, f64, f64, f32, f64, i1) -> ()
  return
}

func.func @divide(%a: i64, %b: i64) -> (i64, i64) {
  %quotient = arith.divsi %a, %b : i64
  %remainder = arith.remsi %a, %b : i64
  return %quotient, %remainder : i64, i64
}

func.func @mixed(%x: f64, %n: i64) -> (i64, f64) {
  return %n, %x : i64, f64
}

// Three integers are too many for registers.
func.func @four(%a: i32, %b: f64, %c: i64, %d: i8) -> (i32, f64, i64, i8) {
  return %a, %b, %c, %d : i32, f64, i64, i8
}

func.func private @four_from_c() -> (i32, f64, i64, i8)

func.func @sum_of_four() -> f64 {
  %r:4 = call @four_from_c() : () -> (i32, f64, i64, i8)
  %a = arith.sitofp %r#0 : i32 to f64
  %c = arith.sitofp %r#2 : i64 to f64
  %d = arith.sitofp %r#3 : i8 to f64
  %ab = arith.addf %a, %r#1 : f64
  %cd = arith.addf %c, %d : f64
  %sum = arith.addf %ab, %cd : f64
  return %sum : f64
}

func.func @twice(%f: (i64) -> i64, %x: i64) -> i64 {
  %once = call_indirect %f(%x) : (i64) -> i64
  %again = call_indirect %f(%once) : (i64) -> i64
  return %again : i64
}

func.func private @square(%x: i64) -> i64 {
  %square = arith.muli %x, %x : i64
  return %square : i64
}

func.func private @labs(i64) -> i64

func.func @pick(%own: i1) -> ((i64) -> i64) {
  %square = constant @square : (i64) -> i64
  %labs = constant @labs : (i64) -> i64
  %picked = arith.select %own, %square, %labs : (i64) -> i64
  return %picked : (i64) -> i64
}
