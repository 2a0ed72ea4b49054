// One file, so every error is found in one run.
// RUN: opt --verify-diagnostics
%outside = arith.constant 1 : i32
memref.global @cell : memref<i32> = dense<0>
func.func private @callee(i32) -> i64
// expected-error @below {{defines @callee a second time}}
func.func private @callee()
// expected-error @below {{has no body, so it cannot be public}}
func.func @declared()

func.func @names(%count: i32, %wide: i64) {
  // expected-error @below {{%cuont is not defined}}
  // expected-note @below {{did you mean %count?}}
  %a = arith.addi %cuont, %count : i32
  // expected-error @below {{%a is defined a second time}}
  %a = arith.addi %count, %count : i32
  // expected-error @below {{%wide has type i64, but is used as i32}}
  %b = arith.addi %wide, %count : i32
  // expected-error @below {{%outside is defined outside this function}}
  %c = arith.addi %outside, %count : i32
  // expected-error @below {{%c has only 1 result}}
  %d = arith.addi %c#1, %count : i32
  // expected-error @below {{this region has no block ^missing}}
  cf.br ^missing
}

func.func @types(%i: i32, %f: f32, %m: memref<4xi32>) {
  // expected-error @below {{to be a signless integer or index, but %a has type f32}}
  %a = arith.addi %f, %f : f32
  // expected-error @below {{needs its second operand to be i32}}
  %b = "arith.addi"(%i, %f) : (i32, f32) -> i32
  // expected-error @below {{needs 2 operands, but has 1}}
  %c = "arith.addi"(%i) : (i32) -> i32
  // expected-error @below {{the result must be wider}}
  %d = arith.extsi %i : i32 to i8
  // expected-error @below {{needs one index for each dimension}}
  %e = memref.load %m[] : memref<4xi32>
  // expected-error @below {{needs 1 dynamic size}}
  %g = memref.alloca() : memref<?xi32>
  // expected-error @below {{their shapes differ}}
  %h = memref.cast %m : memref<4xi32> to memref<5xi32>
  // expected-error @below {{needs the attribute 'predicate'}}
  %j = "arith.cmpi"(%i, %i) : (i32, i32) -> i1
  return
}

func.func @symbols(%i: i32) -> i32 {
  // expected-error @below {{passes 0 values, but @callee takes 1}}
  %a = call @callee() : () -> i64
  // expected-error @below {{expects (i32), but @callee returns (i64)}}
  %b = call @callee(%i) : (i32) -> i32
  // expected-error @below {{uses @calee, which is not defined}}
  call @calee() : () -> ()
  // expected-error @below {{needs a func.func}}
  call @cell() : () -> ()
  // expected-error @below {{needs the type of the global}}
  %c = memref.get_global @cell : memref<i64>
  // expected-error @below {{returns 0 values, but @symbols returns 1}}
  return
}

func.func @blocks(%c: i1, %i: i32) {
  // expected-error @below {{passes %c of type i1 where ^takes takes i32}}
  cf.cond_br %c, ^takes(%c : i1), ^open
^takes(%x: i32):
  // expected-error @below {{nothing may follow it}}
  ub.unreachable
  %dead = arith.addi %x, %x : i32
^open:
  // expected-error @below {{^open ends with arith.addi}}
  %y = arith.addi %i, %i : i32
// expected-error @below {{^empty is empty}}
^empty:
}

func.func @back_to_the_start() {
^start:
  // expected-error @below {{an entry block has no predecessors}}
  cf.br ^start
}

func.func @regions(%c: i1, %n: index) {
  // expected-error @below {{needs an else region}}
  %a = scf.if %c -> i1 {
    scf.yield %c : i1
  }
  %b = scf.for %i = %n to %n step %n iter_args(%x = %c) -> i1 {
    // expected-error @below {{is left out, so it yields 0 values}}
  }
  %d = scf.while (%x = %c) : (i1) -> index {
    // expected-error @below {{passes %x of type i1 where the scf.while carries index}}
    scf.condition(%x) %x : i1
  } do {
  ^body(%y: index):
    scf.yield %c : i1
  }
  scf.if %c {
    // expected-error @below {{must be directly inside func.func, not scf.if}}
    func.return
  }
  // expected-error @below {{has the case 1 twice}}
  scf.index_switch %n
  case 1 { scf.yield }
  case 1 { scf.yield }
  default {}
  return
}
