//! Line ends mean nothing in LLVM IR.

use crate::printed;

/// Spaces stand between all tokens, and nowhere else.
const MODULES: &[&str] = &[
    "%outer = type { %inner , ptr } %inner = type { i32 } @zero = global %outer zeroinitializer",
    "!0 = !{ ptr @g , !1 } !1 = distinct !{ } @g = global i32 5 , !note !0 @h = global ptr @g",
    r#"module asm "nop" $f = comdat any define void @f ( ) #0 comdat { ret void } attributes #0 = { memory ( read ) }"#,
    "@g = global i64 0 define i64 @f ( ) { ret i64 add nuw ( i64 ptrtoint ( ptr @g to i64 ) , i64 1 ) }",
    "define ptr @f ( ) { ret ptr inttoptr ( i64 1 to ptr ) dead: %x = phi i32 unreachable }",
    "define i32 @f ( i32 %a ) { %b = add i32 %a , %a ret i32 %b uselistorder i32 %a , { 1 , 0 } } declare void @g ( )",
    r#"^0 = module: ( path: "a" , hash: ( 0 , 0 , 0 , 0 , 0 ) ) declare void @g ( )"#,
];

#[test]
fn any_gap_between_two_tokens_is_as_good_as_a_space() {
    let without_spaces = |text: &str| printed(text).replace(' ', "");
    for module in MODULES {
        let wanted = without_spaces(module);
        assert!(wanted.contains('@'), "{module}");
        for gap in ["\n", "\r", "\r\n", " ; \"%inner = type (\r", " /* ; */ "] {
            assert_eq!(without_spaces(&module.replace(' ', gap)), wanted, "{gap:?}");
        }
    }
}

#[test]
fn each_function_gets_its_own_error_whatever_lies_between_them() {
    for gap in ["\n", "\r", " "] {
        let text = ["define void @f() { frob }", "define void @g() { ret i32 %x }"].join(gap);
        assert_eq!(crate::read(&text, false).verifier.diagnostics.len(), 2, "{gap:?}");
    }
}

#[test]
fn a_debug_record_follows_its_slot_however_it_is_spaced() {
    let text = r#"define i32 @f ( ) { %1 = alloca i32 #dbg_declare ( ptr %1 , !0 , !DIExpression ( ) , !1 )
        store i32 7 , ptr %1 %2 = load i32 , ptr %1 ret i32 %2 }
        !0 = !DILocalVariable ( name: "x" , scope: !2 , type: !3 ) !1 = !DILocation ( scope: !2 )
        !2 = distinct !DISubprogram ( ) !3 = !DIBasicType ( size: 32 )"#;
    for gap in [" ", "\n"] {
        let ir = phiground::compile(&text.replace(' ', gap), &phiground::Options::default()).ir;
        assert!(ir.contains("#dbg_value(i32 7"), "{ir}");
    }
}

#[test]
fn a_comment_that_is_never_closed_hides_nothing() {
    crate::assert_refused("declare void @f() /* declare void @g()", "found '/'");
    crate::assert_refused("!0 = !{ /* }", "never closed");
}
