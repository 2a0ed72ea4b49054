// RUN: opt --split-input-file --verify-diagnostics
func typos(count) {
  // expected-error @below {{cuont is never assigned}}
  // expected-note @below {{did you mean count?}}
  x = cuont + 1
  // expected-error @below {{there is no label Loop}}
  goto Loop
}
func not_ssa(c) {
  x₀ = 1
  if c goto L
  // expected-error @below {{x₀ is assigned a second time}}
  x₀ = 2
L:
  // expected-error @below {{this φ has 1 operand, but its block has 2 predecessors}}
  x₁ = φ(x₀)
  // expected-error @below {{this φ has no operand for entry}}
  x₂ = φ(L: x₀)
  y = x₁
  // expected-error @below {{a φ must stand at the top}}
  x₃ = φ(x₀, x₀)
}
func swapped(c) {
  if c {
    x₀ = 1
  } else {
    x₁ = 2
  }
  // expected-error @below {{the definition of x₁ does not dominate the end of then1}}
  // expected-error @below {{the definition of x₀ does not dominate the end of else1}}
  x₂ = φ(x₁, x₀)
}
// -----
// expected-error @below {{expected the end of the statement, found 'y'}}
x = 1 y = 2
// -----
// expected-error @below {{fits in 64 bits}}
x = 1.5
// -----
// expected-error @below {{this '{' is never closed}}
while 1 {
// -----
// expected-error @below {{print needs the C library's printf}}
func printf(a) { return a }
print 1
// -----
// expected-error @below {{print needs the C library's printf}}
printf(1)
print 1
