// RUN: opt --mem2reg

func.func private @use(i64)

// The loop keeps its own carried value, gains one for %sum, and none for what it only reads.
func.func @for_and_if(%n: index, %c: i1, %a: i64) -> (i64, i64) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %sum = memref.alloca() : memref<i64>
  %step = memref.alloca() : memref<1x1xi64>
  memref.store %a, %sum[] : memref<i64>
  memref.store %a, %step[%zero, %zero] : memref<1x1xi64>
  %last = scf.for %i = %zero to %n step %one iter_args(%previous = %a) -> i64 {
    %s = memref.load %sum[] : memref<i64>
    scf.if %c {
      %t = memref.load %step[%zero, %zero] : memref<1x1xi64>
      %more = arith.addi %s, %t : i64
      memref.store %more, %sum[] : memref<i64>
    }
    scf.yield %s : i64
  }
  %r = memref.load %sum[] : memref<i64>
  return %last, %r : i64, i64
}

// %early goes from the first region to the results only, and %late from the second to the first only.
func.func @while(%a: i64) -> i64 {
  %early = memref.alloca() : memref<i64>
  %late = memref.alloca() : memref<i64>
  memref.store %a, %late[] : memref<i64>
  scf.while : () -> () {
    %v = memref.load %late[] : memref<i64>
    %square = arith.muli %v, %v : i64
    memref.store %square, %early[] : memref<i64>
    %again = arith.cmpi slt, %square, %a : i64
    scf.condition(%again)
  } do {
    %twice = arith.addi %a, %a : i64
    memref.store %twice, %late[] : memref<i64>
    scf.yield
  }
  %r = memref.load %early[] : memref<i64>
  return %r : i64
}

// One value is enough for a result when it is made inside the region.
func.func @out_of_scope(%a: i64, %k: index) -> (i64, i64) {
  %inner = memref.alloca() : memref<i64>
  %outer = memref.alloca() : memref<i64>
  memref.alloca_scope {
    scf.index_switch %k
    default {
      %square = arith.muli %a, %a : i64
      memref.store %square, %inner[] : memref<i64>
      memref.store %a, %outer[] : memref<i64>
    }
  }
  %x = memref.load %inner[] : memref<i64>
  %y = memref.load %outer[] : memref<i64>
  return %x, %y : i64, i64
}

// Only the yield reads the slot in the last block, and that needs a merge there.
func.func @blocks_in_a_region(%c: i1, %a: i64, %b: i64) -> i64 {
  %x = memref.alloca() : memref<i64>
  memref.store %a, %x[] : memref<i64>
  scf.execute_region {
    cf.cond_br %c, ^early, ^fork
  ^early:
    scf.yield
  ^fork:
    cf.cond_br %c, ^write, ^late
  ^write:
    memref.store %b, %x[] : memref<i64>
    cf.br ^late
  ^late:
    scf.yield
  }
  %r = memref.load %x[] : memref<i64>
  return %r : i64
}

// A store that nothing reads leaves the `if` as it was.
func.func @dead_result(%c: i1, %a: i64) {
  %x = memref.alloca() : memref<i64>
  scf.if %c {
    memref.store %a, %x[] : memref<i64>
    func.call @use(%a) : (i64) -> ()
  }
  return
}

func.func @parallel(%n: index, %a: i64) {
  %shared = memref.alloca() : memref<i64>
  %raced = memref.alloca() : memref<i64>
  memref.store %a, %shared[] : memref<i64>
  scf.forall (%i) in (%n) {
    %private = memref.alloca() : memref<i64>
    %v = memref.load %shared[] : memref<i64>
    memref.store %v, %private[] : memref<i64>
    %w = memref.load %private[] : memref<i64>
    memref.store %w, %raced[] : memref<i64>
  }
  return
}

// Each loop carries only the slots that it changes.
// not: memref.alloca()
// check: iter_args(%previous = %a, %sum_2 = %a)
// check: %early_1 = scf.while (%late_1 = %a)
// check: scf.condition(%again) %square :

// A region yields only values that were made inside it, and that something reads.
// check: return %inner_1, %a
// check: ^late(%x_2: i64):
// nextln: scf.yield %x_2
// check: @dead_result
// nextln: scf.if %c {

// Only the slot that the parallel iterations write in common stays.
// check: @parallel
// nextln: %raced = memref.alloca
// not: memref.alloca
// check: memref.store %a, %raced[]
