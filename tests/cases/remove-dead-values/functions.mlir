// RUN: opt --remove-dead-values --split-input-file

// One caller needs the first result and one the second. Attributes stay with their positions.
func.func private @three(%p: i32 {my.p}, %q: i32 {my.q}, %r: i32 {my.r}) -> (i32, i32 {my.second}, i32 {my.third}) {
  %product = arith.muli %q, %q : i32
  return %p, %r, %product : i32, i32, i32
}
func.func @callers(%x: i32, %device: i32, %spare: i32) -> (i32, i32) {
  %twice = arith.addi %x, %x : i32
  %a:3 = call @three(%x, %twice, %x) : (i32, i32, i32) -> (i32, i32, i32)
  %b:3 = test.call_on_device @three(%x, %twice, %x), %device : (i32, i32, i32, i32) -> (i32, i32, i32)
  return %a#0, %b#1 : i32, i32
}

// -----
// The sum only goes round the recursion.
func.func private @down(%n: i32, %sum: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %done = arith.cmpi eq, %n, %zero : i32
  cf.cond_br %done, ^stop, ^again
^again:
  %half = arith.shrui %n, %n : i32
  %more = arith.addi %sum, %n : i32
  %rest = call @down(%half, %more) : (i32, i32) -> i32
  return %rest : i32
^stop:
  return %sum : i32
}
func.func @start(%n: i32) {
  %ignored = call @down(%n, %n) : (i32, i32) -> i32
  return
}

// -----
// Each module has its own @f.
module @one {
  func.func private @f(%a: i32, %b: i32) -> i32 {
    return %a : i32
  }
  func.func @g(%x: i32, %y: i32) -> i32 {
    %r = call @f(%x, %y) : (i32, i32) -> i32
    return %r : i32
  }
}
module @two {
  func.func private @f(%a: i32, %b: i32) -> i32 {
    return %b : i32
  }
  func.func @g(%x: i32, %y: i32) -> i32 {
    %r = call @f(%x, %y) : (i32, i32) -> i32
    return %r : i32
  }
}

// -----
llvm.func @personality(...) -> i32
llvm.func internal @scale(%out: !llvm.ptr {llvm.noundef}, %spare: i32 {llvm.signext}, %x: f32) -> (f32 {llvm.noundef}) {
  llvm.store %x, %out : f32, !llvm.ptr
  llvm.return %x : f32
}
llvm.func @user(%out: !llvm.ptr, %n: i32, %x: f32) attributes {personality = @personality} {
  %a = llvm.call @scale(%out, %n, %x) {fastmathFlags = #llvm.fastmath<fast>} : (!llvm.ptr {llvm.noundef}, i32 {llvm.signext}, f32) -> (f32 {llvm.noundef})
  %b = llvm.invoke @scale(%out, %n, %x) to ^done unwind ^pad : (!llvm.ptr, i32, f32) -> f32
^pad:
  %caught = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  llvm.return
^done:
  llvm.return
}

// Private functions lose dead arguments and results, also through recursion. Public ones keep theirs.
// check: @three(%p: i32 {my.p}, %r: i32 {my.r}) -> (i32, i32 {my.second})
// check: @callers(%x: i32, %device: i32, %spare: i32)
// check: test.call_on_device @three(%x, %x), %device
// check: @down(%n: i32) {

// Each call goes to the @f of its own module. A call that loses its float result loses its fast-math flags.
// check: call @f(%x)
// check: call @f(%y)
// check: llvm.call @scale(%out, %x) : (!llvm.ptr {llvm.noundef}, f32) -> ()
// nextln: llvm.invoke @scale(%out, %x)
