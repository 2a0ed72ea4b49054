// RUN: opt --merge-ifs

func.func private @opaque()

func.func @unused_ops_stay(%cell: memref<i32>, %x: i32) {
  %seen = memref.load %cell[] : memref<i32>
  %one = arith.constant 1 : i32
  %twice = arith.addi %x, %x : i32
  return
}

func.func @loads_sink_into_their_region(%cell: memref<i32>, %row: memref<8xi32>, %i: index, %c: i1) {
  %left = memref.load %cell[] : memref<i32>
  %right = memref.load %row[%i] : memref<8xi32>
  %outer = arith.constant 1 : i32
  scf.if %c {
    %inner = arith.constant 2 : i32
    %sum = arith.addi %left, %right : i32
  }
  return
}

func.func @loads_move_to_their_first_user(%cell: memref<i32>, %row: memref<8xi32>, %i: index, %c: i1) {
  %left = memref.load %cell[] : memref<i32>
  %right = memref.load %row[%i] : memref<8xi32>
  %passed = arith.constant 1 : i32
  scf.if %c {
    %inside = arith.addi %left, %right : i32
  }
  %after = arith.subi %left, %right : i32
  return
}

func.func @each_load_goes_its_own_way(%cell: memref<i32>, %row: memref<8xi32>, %i: index, %c: i1, %d: i1) {
  %once = memref.load %cell[] : memref<i32>
  %shared = memref.load %cell[] : memref<i32>
  %late = memref.load %cell[] : memref<i32>
  %row_once = memref.load %row[%i] : memref<8xi32>
  %row_shared = memref.load %row[%i] : memref<8xi32>
  %row_late = memref.load %row[%i] : memref<8xi32>
  scf.if %c {
    %mark = arith.constant 1 : i32
    %first = arith.addi %once, %row_once : i32
  }
  scf.if %d {
    %second = arith.addi %shared, %row_shared : i32
  }
  %third:4 = builtin.unrealized_conversion_cast %shared, %late, %row_shared, %row_late : i32, i32, i32, i32 to f32, f32, f32, f32
  return
}

func.func @a_store_holds_back_only_its_own_loads(%c: i1, %x: i32) -> (i32, i32) {
  %written = memref.alloca() : memref<i32>
  %quiet = memref.alloca() : memref<i32>
  %held = memref.load %written[] : memref<i32>
  %free = memref.load %quiet[] : memref<i32>
  %passed = arith.constant 1 : i32
  scf.if %c {
    memref.store %x, %written[] : memref<i32>
  }
  return %held, %free : i32, i32
}

func.func @ops_that_land_together_keep_their_order(%x: i32, %c: i1) -> (i32, i32) {
  %p0 = arith.addi %x, %x : i32
  %p1 = arith.muli %p0, %x : i32
  %gap0 = arith.constant 0 : i32
  %q0 = arith.subi %x, %x : i32
  %q1 = arith.xori %q0, %x : i32
  %gap1 = arith.constant 1 : i32
  scf.if %c {
    %inside = arith.addi %q1, %p1 : i32
  }
  return %q1, %p1 : i32, i32
}

func.func @an_op_that_holds_a_store_stays(%cell: memref<i32>, %c: i1, %d: i1, %x: i32) {
  %got = scf.if %c -> i32 {
    memref.store %x, %cell[] : memref<i32>
    scf.yield %x : i32
  } else {
    scf.yield %x : i32
  }
  scf.if %d {
    %twice = arith.addi %got, %got : i32
  }
  return
}

func.func @into_an_arm_but_not_a_loop(%out: memref<i32>, %n: index, %x: i32) {
  %square = arith.muli %x, %x : i32
  scf.index_switch %n
  case 3 {
    scf.for %i = %n to %n step %n {
      memref.store %square, %out[] : memref<i32>
    }
    scf.yield
  }
  default {
  }
  return
}

// Only the first division can trap.
func.func @what_may_trap_stays_before_a_call(%x: i32, %y: i32) -> (i32, i32) {
  %seven = arith.constant 7 : i32
  %risky = arith.divsi %x, %y : i32
  %safe = arith.divsi %x, %seven : i32
  call @opaque() : () -> ()
  return %risky, %safe : i32, i32
}

// The region of an unknown op may be a loop, or a graph.
func.func @unknown_regions_are_left_alone(%x: i32) {
  %twice = arith.addi %x, %x : i32
  "my.region"() ({
    %early = arith.muli %twice, %late : i32
    %late = arith.addi %x, %x : i32
    "my.use"(%early) : (i32) -> ()
  }) : () -> ()
  return
}

// An unused op stays. A load sinks into the one region that uses it, or else down to its first user.
// check: @unused_ops_stay
// nextln: %seen = memref.load
// check: %inner = arith.constant
// nextln: %left = memref.load
// check: %passed = arith.constant
// nextln: %left = memref.load
// check: %mark = arith.constant
// nextln: %once = memref.load

// A load does not pass a store to its own slot, and an op that stores does not move.
// check: %held = memref.load
// check: memref.store %x, %written[]
// check: %free = memref.load
// check: @an_op_that_holds_a_store_stays
// nextln: %got = scf.if

// Nothing sinks into a loop or an unknown region, and what may trap does not pass a call.
// check: case 3 {
// nextln: %square =
// nextln: scf.for
// check: %risky = arith.divsi
// nextln: call @opaque
// check: %safe = arith.divsi
// check: %twice =
// nextln: "my.region"
