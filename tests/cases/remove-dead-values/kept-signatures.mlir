// RUN: opt --remove-dead-values
// Every function keeps its unused argument.

func.func @public(%unused: i32) {
  return
}
func.func nested @nested(%unused: i32) {
  return
}
func.func private @address_taken(%unused: i32) {
  return
}
func.func private @in_a_property(%unused: i32) {
  return
}
func.func private @in_a_list(%unused: i32) {
  return
}
func.func private @in_an_attribute(%unused: i32) {
  return
}
func.func private @"in \"quotes\""(%unused: i32) {
  return
}
func.func private @in_a_type(%unused: i32) {
  return
}
module @inner {
  func.func private @by_path(%unused: i32) {
    return
  }
}
func.func @mentions() -> ((i32) -> ()) {
  "my.call"() <{callee = @in_a_property}> {table = [{entry = @in_a_list}], far = @inner::@by_path} : () -> ()
  %handle = "my.launch"() {kernels = #my.pair<@in_an_attribute, @"in \"quotes\"">} : () -> !my.handle<@in_a_type>
  %address = func.constant @address_taken : (i32) -> ()
  return %address : (i32) -> ()
}

"my.table"() ({
  func.func private @in_an_unknown_op(%unused: i32) {
    return
  }
}) : () -> ()
func.func private @unknown_exit(%unused: i32, %x: i32) -> i32 {
  "my.return"(%x) : (i32) -> ()
}

llvm.func weak @replaceable(%unused: i32) {
  llvm.return
}
llvm.func internal @variadic(%unused: i32, ...) {
  llvm.return
}
llvm.func internal x86_regcallcc @convention(%unused: i32) {
  llvm.return
}
llvm.func internal @returned(%x: i32 {llvm.returned}) -> i32 {
  llvm.return %x : i32
}
llvm.func internal @naked(%unused: i32) attributes {passthrough = ["noinline", "naked"]} {
  llvm.return
}
llvm.func internal @tail_callee(%unused: i32) {
  llvm.return
}
llvm.func internal @tail_caller(%unused: i32) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  llvm.call musttail @tail_callee(%zero) : (i32) -> ()
  llvm.return
}

// check: @public(%unused: i32
// check: @nested(%unused: i32
// check: @address_taken(%unused: i32
// check: @in_a_property(%unused: i32
// check: @in_a_list(%unused: i32
// check: @in_an_attribute(%unused: i32
// check: @"in \22quotes\22"(%unused: i32
// check: @in_a_type(%unused: i32
// check: @by_path(%unused: i32
// check: @in_an_unknown_op(%unused: i32
// check: @unknown_exit(%unused: i32
// check: @replaceable(%unused: i32
// check: @variadic(%unused: i32
// check: @convention(%unused: i32
// check: @returned(%x: i32 {llvm.returned}) -> i32
// check: @naked(%unused: i32
// check: @tail_callee(%unused: i32
// check: @tail_caller(%unused: i32
