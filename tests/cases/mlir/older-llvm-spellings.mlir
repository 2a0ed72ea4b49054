// RUN: opt
llvm.func @declared() {}

llvm.func @old(%n: i32, %lanes: !llvm.vec<? x 2 x ptr>, %bytes: !llvm<array<2 x i8>>) attributes {personality = @declared} {
  %slot = llvm.alloca %n x i32 : (i32) -> !llvm.ptr<i32>
  llvm.intr.lifetime.start 4, %slot : !llvm.ptr
  %sum = "llvm.add"(%n, %n) <{overflowFlags = #llvm.overflow<nuw>}> : (i32, i32) -> i32
  "llvm.call"() {callee = @declared} : () -> ()
  llvm.intr.lifetime.end -1, %slot : !llvm.ptr
  llvm.return
^caught:
  %exception = llvm.landingpad cleanup {my.note} : i32
  llvm.resume %exception : i32
}

llvm.func @itself(!llvm.struct<"node", (i32, struct<"link", (struct<"node">)>)>)

// Older spellings print in today's form, each with a note that MLIR itself would refuse it.
// check: %lanes: vector<[2]x!llvm.ptr>
// check: llvm.alloca %n x i32 : (i32) -> !llvm.ptr
// nextln: llvm.intr.lifetime.start %slot
// check: llvm.call @declared()
// check: !llvm.vec is an older type
// check: a typed pointer is older syntax
// check: a size on a lifetime marker
// check: needs operandSegmentSizes
// not: exit status
