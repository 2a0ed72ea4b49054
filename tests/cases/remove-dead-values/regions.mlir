// RUN: opt --remove-dead-values

func.func private @opaque(i32)

// %seen stays for the call although its result is unused; %junk only feeds itself.
func.func @counted(%n: index, %x: i32) -> i32 {
  %r:3 = scf.for %i = %n to %n step %n iter_args(%junk = %x, %seen = %x, %last = %x) -> (i32, i32, i32) {
    func.call @opaque(%seen) : (i32) -> ()
    %more = arith.addi %junk, %junk : i32
    %next = arith.muli %seen, %x : i32
    scf.yield %more, %next, %x : i32, i32, i32
  }
  return %r#2 : i32
}

// The first list loses its first value, and the second its last.
func.func @two_lists(%c: i1, %x: i32, %y: i64) -> i64 {
  %out, %inner, %neither = scf.while (%dead = %x, %live = %y) : (i32, i64) -> (i64, i64, i32) {
    %square = arith.muli %live, %live : i64
    scf.condition(%c) %square, %live, %dead : i64, i64, i32
  } do {
  ^bb0(%only_out: i64, %again: i64, %nowhere: i32):
    scf.yield %nowhere, %again : i32, i64
  }
  return %out : i64
}

func.func @whole_ops(%c: i1, %n: index, %x: i32, %cell: memref<i32>) {
  %limit = arith.addi %n, %n : index
  scf.for %i = %n to %limit step %n {
    %buffer = memref.alloc() : memref<i32>
    %picked = scf.if %c -> i32 {
      %seen = memref.load %cell[] : memref<i32>
      scf.yield %seen : i32
    } else {
      %quotient = arith.divsi %x, %x : i32
      scf.yield %quotient : i32
    }
  }
  scf.while : () -> () {
    scf.condition(%c)
  } do {
    scf.yield
  }
  return
}

func.func @results_go_and_effects_stay(%c: i1, %n: index, %x: i32) {
  %a = scf.index_switch %n -> i32
  case 2 {
    %b = memref.alloca_scope -> i32 {
      func.call @opaque(%x) : (i32) -> ()
      memref.alloca_scope.return %x : i32
    }
    scf.yield %b : i32
  }
  default {
    %one = arith.constant 1 : i32
    scf.yield %one : i32
  }
  return
}

func.func @two_yields(%c: i1, %x: i32, %y: i32) -> i32 {
  %dead, %live = scf.execute_region -> (i32, i32) {
    cf.cond_br %c, ^left(%x : i32), ^right
  ^left(%passed: i32):
    scf.yield %passed, %y : i32, i32
  ^right:
    scf.yield %y, %x : i32, i32
  }
  return %live : i32
}

// The first reduction goes. The last stays for its effect.
func.func @reductions(%n: index, %x: i32, %y: i32) -> i32 {
  %sum, %product, %logged = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x, %y, %x) -> (i32, i32, i32) {
    %twice = arith.addi %x, %x : i32
    scf.reduce(%twice, %y, %x : i32, i32, i32) {
    ^bb0(%a: i32, %b: i32):
      %both = arith.addi %a, %b : i32
      scf.reduce.return %both : i32
    }, {
    ^bb0(%a: i32, %b: i32):
      %both = arith.muli %a, %b : i32
      scf.reduce.return %both : i32
    }, {
    ^bb0(%a: i32, %b: i32):
      func.call @opaque(%b) : (i32) -> ()
      scf.reduce.return %a : i32
    }
  }
  return %product : i32
}

func.func @unknown_ops(%x: i32) {
  %handed = arith.addi %x, %x : i32
  %result = "my.region"() ({
  ^bb0(%unused: i32):
    %dead = arith.muli %x, %x : i32
    "my.yield"(%handed) : (i32) -> ()
  }) : () -> i32
  %kept = scf.execute_region -> i32 {
    "my.yield"(%x) : (i32) -> ()
  }
  return
}

// Loops lose the values that nothing needs. Ops with no effect and no used result go whole.
// check: iter_args(%seen = %x, %last = %x)
// check: %out, %inner = scf.while (%live = %y)
// check: @whole_ops
// nextln: return

// An op with an effect stays without its results. An unknown op keeps whatever it is handed.
// check: scf.index_switch %n
// not: -> i32
// check: func.call @opaque(%x)
// check: %live = scf.execute_region -> (i32)
// check: %product, %logged = scf.parallel
// check: ^bb0(%unused: i32):
// nextln: "my.yield"(%handed)
