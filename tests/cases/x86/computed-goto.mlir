// The llvm dialect names the target of a computed goto by a tag.
// PRINTS: 12

llvm.func @pick(%is_first: i1) -> i64 {
  %first = llvm.blockaddress <function = @pick, tag = <id = 0>> : !llvm.ptr
  %second = llvm.blockaddress <function = @pick, tag = <id=7>> : !llvm.ptr
  %target = llvm.select %is_first, %first, %second : i1, !llvm.ptr
  %ten = llvm.mlir.constant(10 : i64) : i64
  llvm.indirectbr %target : !llvm.ptr, [^first(%ten : i64), ^second]
^first(%passed: i64):
  llvm.blocktag <id = 0>
  llvm.return %passed : i64
^second:
  llvm.blocktag <id = 7>
  %two = llvm.mlir.constant(2 : i64) : i64
  llvm.return %two : i64
}

llvm.func @entry() -> i64 {
  %true = llvm.mlir.constant(true) : i1
  %false = llvm.mlir.constant(false) : i1
  %a = llvm.call @pick(%true) : (i1) -> i64
  %b = llvm.call @pick(%false) : (i1) -> i64
  %sum = llvm.add %a, %b : i64
  llvm.return %sum : i64
}
