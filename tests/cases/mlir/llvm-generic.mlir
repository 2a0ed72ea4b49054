// RUN: opt --emit=generic
// The operands of bundles come after the arguments of edges.
llvm.func @edges(%f: !llvm.ptr, %a: i32, %c: i1) attributes {personality = @edges} {
  "llvm.call"(%f, %a, %c) <{op_bundle_sizes = array<i32: 1>, op_bundle_tags = ["tag"], operandSegmentSizes = array<i32: 2, 1>}> : (!llvm.ptr, i32, i1) -> ()
  "llvm.invoke"(%f, %a, %c)[^next, ^caught] <{op_bundle_sizes = array<i32: 1>, op_bundle_tags = ["tag"], operandSegmentSizes = array<i32: 1, 1, 0, 1>}> : (!llvm.ptr, i32, i1) -> ()
^next(%b: i32):
  "llvm.indirectbr"(%f, %b)[^stop, ^next] <{indbr_operand_segments = array<i32: 0, 1>}> : (!llvm.ptr, i32) -> ()
^stop:
  llvm.switch %a : i32, ^stop []
^caught:
  %e = llvm.landingpad cleanup : i32
  llvm.indirectbr %f : !llvm.ptr, []
}

// check: "llvm.invoke"(%f, %a, %c)[^next, ^caught]
// sameln: operandSegmentSizes = array<i32: 1, 1, 0, 1>
// check: indbr_operand_segments = array<i32: 0, 1>
