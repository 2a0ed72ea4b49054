// A call with a landing pad stands between two labels, and the table follows its function.
// RUN: asm

llvm.mlir.global external constant @_ZTIi() : !llvm.ptr
llvm.func @__gxx_personality_v0(...) -> i32
llvm.func @work() -> i32

llvm.func @guarded() -> i32 attributes {personality = @__gxx_personality_v0} {
  %int = llvm.mlir.addressof @_ZTIi : !llvm.ptr
  %result = llvm.invoke @work() to ^done unwind ^pad : () -> i32
^pad:
  %exception = llvm.landingpad cleanup (catch %int : !llvm.ptr) : !llvm.struct<(ptr, i32)>
  %selector = llvm.extractvalue %exception[1] : !llvm.struct<(ptr, i32)>
  %id = llvm.intr.eh.typeid.for %int : (!llvm.ptr) -> i32
  %is_int = llvm.icmp "eq" %selector, %id : i32
  llvm.cond_br %is_int, ^caught, ^other
^caught:
  llvm.return %id : i32
^other:
  llvm.resume %exception : !llvm.struct<(ptr, i32)>
^done:
  llvm.return %result : i32
}

// check: # unwinds to .L0_pad
// nextln: work@PLT
// check: ret
// check: .L0_pad:
// check: _Unwind_Resume
// check: .gcc_except_table
// check: # catch
// nextln: # cleanup
// nextln: # type 1: _ZTIi
