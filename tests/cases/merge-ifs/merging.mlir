// RUN: opt --merge-ifs

func.func private @opaque(i32)

func.func @neighbours(%c: i1, %d: i1, %x: i32, %y: i32) {
  scf.if %c {
    func.call @opaque(%x) : (i32) -> ()
  }
  scf.if %c {
    func.call @opaque(%y) : (i32) -> ()
  }
  scf.if %d {
    func.call @opaque(%x) : (i32) -> ()
  }
  return
}

func.func @across_accesses(%c: i1, %cell: memref<i32>, %x: i32) {
  scf.if %c {
    %first = arith.constant 1 : i32
  }
  %seen = memref.load %cell[] : memref<i32>
  memref.store %x, %cell[] : memref<i32>
  scf.if %c {
    %second = arith.constant 2 : i32
  }
  return
}

// Four ifs are left. The one with %three could also merge with the last, but neighbours come first.
func.func @not_across_conflicts(%c: i1, %cell: memref<i32>, %row: memref<8xi32>, %i: index, %x: i32) {
  scf.if %c {
    func.call @opaque(%x) : (i32) -> ()
  }
  scf.if %c {
    %one = arith.constant 1 : i32
  }
  call @opaque(%x) : (i32) -> ()
  scf.if %c {
    memref.store %x, %cell[] : memref<i32>
  }
  scf.if %c {
    %two = arith.constant 2 : i32
  }
  %from_cell = memref.load %cell[] : memref<i32>
  scf.if %c {
    memref.store %x, %row[%i] : memref<8xi32>
  }
  scf.if %c {
    %three = arith.constant 3 : i32
  }
  %from_row = memref.load %row[%i] : memref<8xi32>
  scf.if %c {
    %four = arith.constant 4 : i32
  }
  return
}

func.func @inner_ifs_merge_in_turn(%c: i1, %d: i1, %x: i32, %y: i32) {
  scf.if %c {
    %one = arith.constant 1 : i32
    scf.if %d {
      func.call @opaque(%x) : (i32) -> ()
    }
    %two = arith.constant 2 : i32
  }
  scf.if %c {
    %three = arith.constant 3 : i32
    scf.if %d {
      func.call @opaque(%y) : (i32) -> ()
    }
    %four = arith.constant 4 : i32
  }
  return
}

func.func @only_one_has_an_else(%c: i1, %x: i32, %y: i32) {
  scf.if %c {
    func.call @opaque(%x) : (i32) -> ()
  }
  scf.if %c {
  } else {
    func.call @opaque(%y) : (i32) -> ()
  }
  scf.if %c {
    func.call @opaque(%y) : (i32) -> ()
  }
  return
}

// Each arm sees what the same arm of the earlier ifs yielded.
func.func @results(%c: i1, %x: i32, %y: i32) -> (i32, i32) {
  %a = scf.if %c -> i32 {
    scf.yield %x : i32
  } else {
    scf.yield %y : i32
  }
  %b = scf.if %c -> i32 {
    %square = arith.muli %a, %a : i32
    scf.yield %square : i32
  } else {
    scf.yield %a : i32
  }
  scf.if %c {
    func.call @opaque(%b) : (i32) -> ()
  }
  return %a, %b : i32, i32
}

// Sinking each if to its user would put the first call between them.
func.func @ifs_wait_for_each_other(%c: i1, %x: i32, %y: i32) {
  %a = scf.if %c -> i32 {
    scf.yield %x : i32
  } else {
    scf.yield %y : i32
  }
  %b = scf.if %c -> i32 {
    scf.yield %y : i32
  } else {
    scf.yield %x : i32
  }
  call @opaque(%a) : (i32) -> ()
  call @opaque(%b) : (i32) -> ()
  return
}

func.func @two_conditions_in_turn(%c: i1, %d: i1, %x: i32, %y: i32) {
  %p = memref.alloca() : memref<i32>
  %q = memref.alloca() : memref<i32>
  scf.if %c {
    memref.store %x, %p[] : memref<i32>
  }
  scf.if %d {
    memref.store %x, %q[] : memref<i32>
  }
  scf.if %c {
    memref.store %y, %p[] : memref<i32>
  }
  scf.if %d {
    memref.store %y, %q[] : memref<i32>
  }
  return
}

// Only the first merge shows that %either is never %other, which allows the second.
func.func @one_merge_reveals_an_address(%c: i1, %x: i32, %p: memref<i32>, %q: memref<i32>) {
  %other = memref.alloca() : memref<i32>
  %either = scf.if %c -> memref<i32> {
    scf.yield %p : memref<i32>
  } else {
    scf.yield %q : memref<i32>
  }
  scf.if %c {
    memref.store %x, %either[] : memref<i32>
  }
  memref.store %x, %other[] : memref<i32>
  scf.if %c {
    func.call @opaque(%x) : (i32) -> ()
  }
  return
}

// Neighbours on one condition merge, also across accesses that neither touches.
// check: @neighbours
// nextln: scf.if %c
// nextln: @opaque(%x)
// nextln: @opaque(%y)
// check: scf.if %d
// check: %first = arith.constant
// nextln: %second = arith.constant

// A call or a conflicting load keeps ifs apart.
// check: @not_across_conflicts
// check: %one =
// check: call @opaque
// nextln: scf.if %c
// check: %from_cell =
// nextln: scf.if %c
// check: %from_row =
// nextln: scf.if %c

// Inner ifs merge too, and each arm uses what the same arm of the earlier if yielded.
// check: scf.if %d
// nextln: @opaque(%x)
// nextln: @opaque(%y)
// check: %square = arith.muli %x, %x
// nextln: @opaque(%square)
// check: scf.yield %y, %y
// check: @ifs_wait_for_each_other
// nextln: %a, %b = scf.if
// check: @one_merge_reveals_an_address
// check: %either = scf.if
// not: scf.if
