// RUN: opt --convert-scf-to-cf

func.func private @use(index, index)

func.func @if_in_for(%from: i32, %to: i32, %c: i1) -> i32 {
  %total = scf.for unsigned %i = %from to %to step %from iter_args(%sum = %from) -> i32 : i32 {
    %next = scf.if %c -> i32 {
      %more = arith.addi %sum, %i : i32
      scf.yield %more : i32
    } else {
      scf.yield %sum : i32
    }
    scf.yield %next : i32
  }
  return %total : i32
}

func.func @while_then_switch(%start: index) -> index {
  %end = scf.while (%n = %start) : (index) -> index {
    %again = arith.cmpi ult, %n, %start : index
    scf.condition(%again) %n : index
  } do {
  ^bb0(%m: index):
    %twice = arith.addi %m, %m : index
    scf.yield %twice : index
  }
  %picked = scf.index_switch %end -> index
  case 5000000000 {
    scf.yield %start : index
  }
  default {
    scf.yield %end : index
  }
  return %picked : index
}

func.func @region_of_blocks(%c: i1, %a: i32, %b: i32) -> i32 {
  %r = scf.execute_region -> i32 {
    cf.cond_br %c, ^yes, ^no
  ^yes:
    scf.yield %a : i32
  ^no:
    scf.yield %b : i32
  }
  return %r : i32
}

func.func @parallel(%from: index, %to: index) -> index {
  %sum = scf.parallel (%i, %j) = (%from, %from) to (%to, %to) step (%from, %from) init (%from) -> index {
    scf.reduce(%j : index) {
    ^bb0(%left: index, %right: index):
      %both = arith.addi %left, %right : index
      scf.reduce.return %both : index
    }
  }
  scf.forall (%k) in (4) {
    func.call @use(%k, %sum) : (index, index) -> ()
  }
  return %sum : index
}

// A region that can have one block only gets the new blocks inside an scf.execute_region.
func.func @single_block(%c: i1, %a: index, %b: index) -> index {
  %r = memref.alloca_scope -> index {
    %picked = scf.if %c -> index {
      scf.for %i = %a to %b step %a {
        func.call @use(%i, %i) : (index, index) -> ()
      }
      scf.yield %a : index
    } else {
      scf.yield %b : index
    }
    memref.alloca_scope.return %picked : index
  }
  return %r : index
}

// An unsigned loop compares unsigned, and a switch on an index keeps a case that needs 64 bits.
// not: scf.
// check: arith.cmpi ult, %i, %to
// not: scf.
// check: cf.switch %0 : i64
// check: 5000000000:
// not: scf.

// The reduction of a parallel loop is inlined. The only scf ops left are those that a single-block region needs.
// check: %both = arith.addi %2, %j
// not: scf.
// check: memref.alloca_scope
// nextln: scf.execute_region
// not: scf.if
// not: scf.for
