// The two merges of ^test take each other's
// value. They happen at once, so leaving SSA
// needs a third register: see the assembly.
func.func @swap(%x: i32, %y: i32, %times: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %a = memref.alloca() : memref<i32>
  %b = memref.alloca() : memref<i32>
  memref.store %x, %a[] : memref<i32>
  memref.store %y, %b[] : memref<i32>
  cf.br ^test(%times : i32)
^test(%left: i32):
  %p = memref.load %a[] : memref<i32>
  %q = memref.load %b[] : memref<i32>
  %more = arith.cmpi sgt, %left, %zero : i32
  cf.cond_br %more, ^body, ^done
^body:
  memref.store %q, %a[] : memref<i32>
  memref.store %p, %b[] : memref<i32>
  %next = arith.subi %left, %one : i32
  cf.br ^test(%next : i32)
^done:
  %result = arith.subi %p, %q : i32
  return %result : i32
}
