// RUN: opt --remove-dead-values --report

func.func private @opaque(i32) -> i32

func.func private @pair(%x: i32, %spare: i32) -> (i32, i32) {
  %twice = arith.addi %spare, %spare : i32
  return %x, %twice : i32, i32
}

func.func private @handler(%event: i32) {
  return
}

func.func @main(%c: i1, %x: i32, %ignored: i32) -> (i32, (i32) -> ()) {
  %a, %b = call @pair(%x, %x) : (i32, i32) -> (i32, i32)
  %again, %never = call @pair(%x, %x) : (i32, i32) -> (i32, i32)
  %picked = scf.if %c -> i32 {
    %status = func.call @opaque(%x) : (i32) -> i32
    scf.yield %x : i32
  } else {
    scf.yield %x : i32
  }
  %end = scf.while (%v = %x) : (i32) -> i32 {
    scf.condition(%c) %v : i32
  } do {
  ^bb0(%w: i32):
    scf.yield %x : i32
  }
  scf.while : () -> () {
    scf.condition(%c)
  } do {
    scf.yield
  }
  %callback = func.constant @handler : (i32) -> ()
  %sum = arith.addi %a, %end : i32
  cf.br ^exit(%x : i32)
^exit(%lost: i32):
  return %sum, %callback : i32, (i32) -> ()
}

// Each removal gets a remark, and each unused value that stays gets its reason.
// check: removed result #1 of @pair
// check: %spare is dead
// check: @handler keeps its signature: it is named other than in a call
// check: @main keeps its signature: it is public
// check: another caller of @pair needs the same result
// check: %picked is dead
// check: it is defined elsewhere
// check: the loop's result in that position is used
// check: a loop with no effect is taken to end
// check: %lost is dead
