//! The llvm dialect as it was written before MLIR 18.

use crate::{assert_tolerated, result_of};

const PROGRAM: &str = r#"
!pair = !llvm.struct<(i32, i64)>
!cell = !llvm.ptr<i64>
llvm.mlir.global internal @ten(10 : i64) : i64
llvm.func @first(%a: i64, ...) -> i64 {
  llvm.return %a : i64
}
llvm.func @double(%a: i64) -> i64 {
  %sum = llvm.add %a, %a : i64
  llvm.return %sum : i64
}
llvm.func @main(%n: i64) -> i64 {
  %c0 = llvm.mlir.constant(0 : i32) : i32
  %c1 = llvm.mlir.constant(1 : i32) : i32
  %pair = llvm.alloca %c1 x !pair : (i32) -> !llvm.ptr<!pair>
  %field = llvm.getelementptr %pair[%c0, %c1] : (!llvm.ptr<struct<(i32, i64)>>, i32, i32) -> !cell
  llvm.store %n, %field : !cell
  %whole = llvm.load %pair : !llvm.ptr<!pair>
  %a = llvm.extractvalue %whole[1 : index] : !pair
  %ten = llvm.mlir.addressof @ten : !llvm.ptr<i64>
  %bytes = llvm.bitcast %ten : !llvm.ptr<i64> to !llvm.ptr<i8>
  %b = llvm.load volatile %ten {alignment = 8 : i64} : !llvm.ptr<i64>
  %sum = llvm.add %a, %b : i64
  %null = llvm.mlir.null : !llvm.ptr<i8>
  %same = llvm.call @first(%sum, %null) : (i64, !llvm.ptr<i8>) -> i64
  %slot = "llvm.alloca"(%c1) : (i32) -> !llvm.ptr<ptr<func<i64 (i64)>>>
  %double = llvm.mlir.addressof @double : !llvm.ptr<func<i64 (i64)>>
  llvm.store %double, %slot : !llvm.ptr<ptr<func<i64 (i64)>>>
  %callee = llvm.load %slot : !llvm.ptr<ptr<func<i64 (i64)>>>
  %result = llvm.call %callee(%same) : (i64) -> i64
  llvm.return %result : i64
}"#;

#[test]
fn each_op_takes_what_it_lacks_from_its_pointer() {
    assert_tolerated(PROGRAM, "typed pointer");
    assert_eq!(result_of(PROGRAM, "main", 4), "28");
}

#[test]
fn a_pointer_without_a_type_implies_nothing() {
    crate::assert_refused(
        "llvm.func @f(%p: !llvm.ptr) { %x = llvm.load %p : !llvm.ptr llvm.return }",
        "'->'",
    );
}
