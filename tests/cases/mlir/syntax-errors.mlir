// RUN: opt --split-input-file --verify-diagnostics
func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{unknown op 'linalg.fill'}}
  // expected-note @below {{--mlir-print-op-generic}}
  linalg.fill ins(%t) outs(%t)
}
// -----
func.func @f(%a: i32) {
  // expected-error @below {{unknown op 'arith.adi'}}
  // expected-note @below {{did you mean arith.addi?}}
  %b = arith.adi %a, %a : i32
}
// -----
func.func @f(%c: i1) {
  scf.if %c {
    // expected-error @below {{unknown op 'call'}}
    // expected-note @below {{func.call}}
    call @f(%c) : (i1) -> ()
  }
}
// -----
func.func @f(%a: i32) {
  // expected-error @below {{expected ':' after this}}
  %b = arith.addi %a, %a
  return
}
// -----
// expected-error @below {{this '{' is never closed}}
func.func @f() {
  return
// -----
// expected-error @below {{does not fit in i8}}
%c = arith.constant 256 : i8
// -----
// expected-error @below {{write 1.0}}
%c = arith.constant 1 : f32
// -----
// expected-error @below {{this list has 1 items, but its type has 2}}
%c = arith.constant dense<[[1, 2], [3]]> : vector<2x2xi32>
// -----
// expected-error @below {{has 1 result, but 2 names}}
%a, %b = arith.constant 1 : i32
// -----
// expected-error @below {{the alias !missing is not defined}}
func.func private @f(!missing)
// -----
// expected-error @below {{expected an attribute, found '“'}}
// expected-note @below {{straight}}
"my.op"() {text = “curled”} : () -> ()
// -----
func.func @f(%c: i1) {
  // expected-error @below {{needs operandSegmentSizes that fit}}
  "cf.cond_br"(%c)[^a, ^a] <{operandSegmentSizes = array<i32: 1, 1, 0>}> : (i1) -> ()
^a:
  return
}
// -----
// expected-error @below {{looks like C}}
int main(void) { return 0; }
