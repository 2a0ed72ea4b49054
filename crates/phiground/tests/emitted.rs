//! LLVM IR that is printed as MLIR is still the same program.

use phiground::{Emit, Options, compile};

const PROGRAM: &str = r#"target datalayout = "e-i64:32"
target triple = "x86_64-unknown-linux-gnu"
module asm ".globl needed"
$shared = comdat any
@pair = global { i32, i64 } zeroinitializer
declare void @use(ptr)
define linkonce_odr void @shared() #0 comdat {
  %buffer = alloca [64 x i8]
  call void @use(ptr %buffer)
  call void @use(ptr getelementptr ({ i32, i64 }, ptr @pair, i32 0, i32 1))
  ret void
}
attributes #0 = { sspreq "frame-pointer"="all" }
!llvm.module.flags = !{!0}
!0 = !{i32 8, !"PIC Level", i32 2}
"#;

#[test]
fn the_target_the_attributes_and_the_flags_survive() {
    let direct = compile(PROGRAM, &Options::default()).asm;
    assert!(
        ["__stack_chk_fail", "pair@GOTPCREL", "needed", "comdat"].iter().all(|part| direct.contains(part)),
        "{direct}"
    );
    for emit in [Emit::Mlir, Emit::Generic] {
        let options = Options { emit: Some(emit), ..Options::default() };
        let emitted = compile(PROGRAM, &options).ir;
        let again = compile(&emitted, &options);
        assert_eq!(again.ir, emitted);
        assert_eq!(again.asm, direct);
    }
}
