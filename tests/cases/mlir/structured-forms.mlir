// RUN: opt
// RUN: opt --emit=generic
func.func @loops(%n: index, %limit: i32, %out: memref<?xf32>) -> (i32, f32) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %start = arith.constant 1 : i32
  %half = arith.constant 5.0e-1 : f32
  %pair:2 = scf.for %i = %zero to %n step %one iter_args(%a = %start, %b = %half) -> (i32, f32) {
    %twice = arith.addi %a, %a overflow<nsw, nuw> : i32
    scf.yield %twice, %b : i32, f32
  } {my.unroll = 2}
  scf.for unsigned %j = %start to %limit step %start : i32 {
  }
  %last = scf.while (%x = %pair#0) : (i32) -> i32 {
    %more = arith.cmpi slt, %x, %limit : i32
    scf.condition(%more) %x : i32
  } do {
  ^body(%y: i32):
    %next = arith.shli %y, %start : i32
    scf.yield %next : i32
  } attributes {my.tag}
  %sum = scf.parallel (%p) = (%zero) to (%n) step (%one) init (%half) -> f32 {
    %element = memref.load %out[%p] : memref<?xf32>
    scf.reduce(%element : f32) {
    ^combine(%l: f32, %r: f32):
      %both = arith.addf %l, %r fastmath<fast> : f32
      scf.reduce.return %both : f32
    }
  }
  scf.forall (%u, %v) in (%n, 4) {
    memref.store %pair#1, %out[%u] : memref<?xf32>
  }
  scf.forall (%w) = (2) to (%n) step (%one) {
  }
  return %last, %sum : i32, f32
}

func.func @choices(%which: index, %flag: i1) -> i64 {
  %picked = scf.index_switch %which -> i64
  case 7 {
    %seven = arith.constant 7 : i64
    scf.yield %seven : i64
  }
  default {
    %inner = scf.execute_region -> i64 no_inline {
      %p = ub.poison : i64
      cf.cond_br %flag weights([9, 1]), ^out(%p : i64), ^out(%p : i64)
    ^out(%r: i64):
      scf.yield %r : i64
    }
    scf.yield %inner : i64
  }
  scf.if %flag {
    memref.alloca_scope {
      %scratch = memref.alloca() {alignment = 32} : memref<8xi8>
    }
  }
  cf.switch %picked : i64, [
    default: ^done(%picked : i64),
    -1: ^stop,
    3: ^done(%picked : i64)
  ]
^stop:
  cf.assert %flag, "a \"flag\" is needed\n"
  ub.unreachable
^done(%result: i64):
  return %result : i64
}

// The custom form keeps attributes and flags, and leaves out the terminators that MLIR implies.
// check: } {my.unroll = 2 : i64}
// nextln: scf.for unsigned %j
// nextln: }
// check: scf.forall (%u, %v) in (%n, 4)
// not: in_parallel
// check: weights([9, 1])

// The generic form spells those terminators out, and puts the default region of a switch first.
// check: ==== opt --emit=generic
// check: <{unsignedCmp}>
// check: "scf.yield"()
// check: "scf.forall.in_parallel"()
// check: "scf.index_switch"
// nextln: "scf.execute_region"
