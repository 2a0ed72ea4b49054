// RUN: opt --mem2reg

// Only the slot that differs between the arms, and is read later, merges.
func.func @diamond(%c: i1, %a: i32, %b: i32) -> (i32, i32) {
  %differs = memref.alloca() : memref<i32>
  %same = memref.alloca() : memref<i32>
  %unread = memref.alloca() : memref<i32>
  cf.cond_br %c, ^left, ^right
^left:
  memref.store %a, %differs[] : memref<i32>
  memref.store %a, %same[] : memref<i32>
  memref.store %a, %unread[] : memref<i32>
  cf.br ^join
^right:
  memref.store %b, %differs[] : memref<i32>
  memref.store %a, %same[] : memref<i32>
  memref.store %b, %unread[] : memref<i32>
  cf.br ^join
^join:
  %x = memref.load %differs[] : memref<i32>
  %y = memref.load %same[] : memref<i32>
  %ignored = memref.load %unread[] : memref<i32>
  return %x, %y : i32, i32
}

// The loop has two entries, and a block stands before the one that dominates it.
func.func @irreducible(%c: i1, %a: i32) -> i32 {
  %0 = memref.alloca() : memref<i32>
  memref.store %a, %0[] : memref<i32>
  cf.br ^fork
^ping:
  %p = memref.load %0[] : memref<i32>
  %q = arith.addi %p, %a : i32
  memref.store %q, %0[] : memref<i32>
  cf.br ^pong
^pong:
  cf.cond_br %c, ^ping, ^exit
^fork:
  cf.cond_br %c, ^ping, ^pong
^exit:
  %r = memref.load %0[] : memref<i32>
  return %r : i32
}

// An edge that never runs needs an operand, but does not make a merge worth having.
func.func @stranded(%c: i1, %a: i32, %b: i32) -> (i32, i32) {
  %x = memref.alloca() : memref<i32>
  %y = memref.alloca() : memref<i32>
  memref.store %a, %x[] : memref<i32>
  memref.store %a, %y[] : memref<i32>
  cf.cond_br %c, ^join, ^update
^update:
  memref.store %b, %x[] : memref<i32>
  cf.br ^join
^nowhere:
  memref.store %own, %x[] : memref<i32>
  %own = memref.load %x[] : memref<i32>
  memref.store %b, %y[] : memref<i32>
  cf.br ^join
^join:
  %p = memref.load %x[] : memref<i32>
  %q = memref.load %y[] : memref<i32>
  return %p, %q : i32, i32
}

// Each trip has a fresh slot, so nothing flows round the loop.
func.func @alloca_in_a_loop(%c: i1, %a: i32) -> i32 {
  cf.br ^head
^head:
  %fresh = memref.alloca() : memref<i32>
  cf.cond_br %c, ^write, ^read
^write:
  memref.store %a, %fresh[] : memref<i32>
  cf.br ^read
^read:
  %r = memref.load %fresh[] : memref<i32>
  cf.cond_br %c, ^head, ^exit
^exit:
  return %r : i32
}

// Two slots that only hand one value to each other need no merge in either loop.
func.func @trivial_in_turn(%c: i1, %a: i32) -> i32 {
  %x = memref.alloca() : memref<i32>
  %y = memref.alloca() : memref<i32>
  memref.store %a, %x[] : memref<i32>
  memref.store %a, %y[] : memref<i32>
  cf.br ^outer
^outer:
  cf.br ^inner
^inner:
  %v = memref.load %y[] : memref<i32>
  memref.store %v, %y[] : memref<i32>
  memref.store %v, %x[] : memref<i32>
  cf.cond_br %c, ^inner, ^latch
^latch:
  cf.cond_br %c, ^outer, ^exit
^exit:
  %r = memref.load %x[] : memref<i32>
  return %r : i32
}

// The diamond has one merge, and the irreducible loop one at each entry.
// check: ^join(%differs_1: i32):
// nextln: return %differs_1, %a
// check: ^ping(%v0_1: i32):
// check: ^pong(%v0_2: i32):

// The unreachable edge passes poison for %x, and %y gets no merge.
// check: %x_1 = ub.poison
// check: ^nowhere:
// nextln: cf.br ^join(%x_1 : i32)
// check: return %x_2, %a

// The loop headers of the last two functions take no arguments.
// check: ^head:
// nextln: ^read(%fresh_1 : i32)
// check: ^outer:
// check: ^inner:
// check: return %a
