// RUN: opt
!pair = !llvm.struct<"pair", (i32, array<2 x f32>)>

llvm.mlir.global internal constant @greeting("hi\00") {alignment = 1 : i64}
llvm.mlir.global external hidden thread_local @depth() {addr_space = 1 : i32} : i64
llvm.mlir.global private unnamed_addr @table(dense<[1, 2]> : tensor<2xi16>) : !llvm.array<2 x i16>
llvm.mlir.global linkonce_odr @origin() comdat(@groups::@origin) : !pair {
  %zero = llvm.mlir.zero : !pair
  llvm.return %zero : !pair
}
llvm.mlir.alias weak_odr @start : !pair {
  %address = llvm.mlir.addressof @origin : !llvm.ptr
  llvm.return %address : !llvm.ptr
}
llvm.comdat @groups {
  llvm.comdat_selector @origin largest
}
llvm.mlir.ifunc internal @fastest : !llvm.func<void ()>, !llvm.ptr @choose
llvm.mlir.global_ctors ctors = [@choose], priorities = [101 : i32], data = [#llvm.zero]
llvm.mlir.global_dtors dtors = [], priorities = [], data = []
llvm.linker_options ["-lm"]
llvm.module_flags [#llvm.mlir.module_flag<max, "PIC Level", 2 : i32>]

llvm.func @printf(!llvm.ptr {llvm.noundef}, ...) -> (i32 {llvm.noundef})
llvm.func extern_weak coldcc @nothing()
llvm.func @personality(...) -> i32
llvm.func @choose() -> !llvm.ptr vscale_range(1, 4) attributes {no_inline} {
  %f = llvm.dso_local_equivalent @personality : !llvm.ptr
  llvm.return %f : !llvm.ptr
}

llvm.func @arithmetic(%a: i32, %x: f32, %v: vector<2xi32>) {
  %sum = llvm.add %a, %a overflow<nuw, nsw> : i32
  %plain = llvm.mul %a, %a overflow<none> : i32
  %byte = llvm.trunc %sum overflow<nuw> : i32 to i8
  %half = llvm.sdiv exact %a, %a : i32
  %less = llvm.icmp "slt" %v, %v : vector<2xi32>
  %never = llvm.fcmp "_false" %x, %x {fastmathFlags = #llvm.fastmath<nnan>} : f32
  %lanes = llvm.shufflevector %v, %v [0, 3, -1] : vector<2xi32>
  %p = llvm.inttoptr %a dereferenceable<bytes = 4> : i32 to !llvm.ptr
  %likely = llvm.intr.expect.with.probability %a, %a, 0.75 : i32
  llvm.return
}

llvm.func @memory(%n: i64, %a: i32) {
  %slot = llvm.alloca %n x !pair {alignment = 8 : i64} : (i64) -> !llvm.ptr
  %args = llvm.alloca inalloca %n x i8 {alignment = 0 : i64} : (i64) -> !llvm.ptr
  %cell = llvm.getelementptr inbounds|nuw %slot[0, 1, %n] : (!llvm.ptr, i64) -> !llvm.ptr, !pair
  %before = llvm.getelementptr nusw %slot[-1] : (!llvm.ptr) -> !llvm.ptr, i8
  %whole = llvm.load volatile %slot invariant : !llvm.ptr -> !pair
  %x = llvm.extractvalue %whole[1, 0] : !pair
  %changed = llvm.insertvalue %x, %whole[1, 1] : !pair
  llvm.store %changed, %slot invariant_group {nontemporal} : !pair, !llvm.ptr
  %seen = llvm.load %slot atomic acquire {alignment = 4 : i64} : !llvm.ptr -> i32
  llvm.store %a, %slot atomic syncscope("agent") release {alignment = 4 : i64} : i32, !llvm.ptr
  %old = llvm.atomicrmw volatile _xor %slot, %a seq_cst : !llvm.ptr, i32
  %tried = llvm.cmpxchg weak %slot, %old, %a acq_rel monotonic : !llvm.ptr, i32
  llvm.fence syncscope("singlethread") seq_cst
  "llvm.intr.memcpy"(%slot, %args, %n) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  llvm.return
}

llvm.func @calls(%f: !llvm.ptr, %a: i32, %c: i1) attributes {personality = @personality} {
  %count = llvm.call @printf(%f, %a) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32 {llvm.signext}) -> i32
  llvm.call coldcc tail @nothing() ["deopt"(%a, %c : i32, i1), "cold"()] {no_unwind} : () -> ()
  %wide = llvm.call %f(%a) : !llvm.ptr, (i32) -> (i64 {llvm.noundef})
  %frame = llvm.call_intrinsic "llvm.frameaddress.p0"(%a) : (i32) -> !llvm.ptr
  %out = llvm.inline_asm has_side_effects asm_dialect = intel "mov $0, $1", "=r,r" %a : (i32) -> i32
  llvm.intr.assume %c ["align"(%f, %a : !llvm.ptr, i32)] : i1
  %none = llvm.mlir.zero : !llvm.ptr
  %types = llvm.mlir.zero : !llvm.array<1 x ptr>
  %r = llvm.invoke %f(%a) to ^returned(%a : i32) unwind ^caught : !llvm.ptr, (i32) -> i32
^returned(%b: i32):
  llvm.switch %b : i32, ^done [
    -1: ^returned(%count : i32),
    7: ^computed
  ]
^computed:
  llvm.invoke @nothing() to ^tagged unwind ^caught ["funclet"(%c : i1)] : () -> ()
^tagged:
  // mlir-opt would misread this one in its custom form.
  "llvm.invoke"(%f, %a, %c)[^returned, ^caught] <{op_bundle_sizes = array<i32: 1>, op_bundle_tags = ["funclet"], operandSegmentSizes = array<i32: 1, 1, 0, 1>}> : (!llvm.ptr, i32, i1) -> ()
^labelled:
  llvm.blocktag <id = 3>
  %target = llvm.blockaddress <function = @calls, tag = <id = 3>> : !llvm.ptr
  llvm.indirectbr %target : !llvm.ptr, [^returned(%a : i32), ^done]
^caught:
  %exception = llvm.landingpad cleanup (catch %none : !llvm.ptr) (filter %types : !llvm.array<1 x ptr>) : !llvm.struct<(ptr, i32)>
  llvm.resume %exception : !llvm.struct<(ptr, i32)>
^done:
  llvm.intr.ubsantrap <{failureKind = 3 : i8}>
  llvm.unreachable
}

// The llvm dialect prints in custom form with every qualifier, but for an indirect invoke that has a bundle.
// check: llvm.mlir.global hidden thread_local @depth()
// check: overflow<nsw, nuw>
// check: llvm.getelementptr inbounds|nuw %slot[0, 1, %n]
// check: atomic syncscope("agent") release
// check: vararg(!llvm.func<i32 (ptr, ...)>)
// check: llvm.invoke @nothing() to ^tagged unwind ^caught ["funclet"(%c : i1)]
// check: "llvm.invoke"(%f, %a, %c)[^returned, ^caught]
// not: exit status
