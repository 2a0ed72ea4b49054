//! Each way of naming a target reaches the back end.

use phiground::{Options, compile};

#[test]
fn a_layout_that_our_code_would_not_have_is_refused() {
    for (text, reason) in [
        ("target datalayout = \"e-S256\"\ndefine void @f() {\n ret void\n}", "aligns the stack"),
        (&module(r#"dlti.dl_spec = #dlti.dl_spec<"dlti.stack_alignment" = 256 : i64>"#), "aligns the stack"),
        (&module(r#"llvm.target_triple = "sparc64-unknown-linux-gnu""#), "little-endian"),
        (
            &module(r#"llvm.target = #llvm.target<triple = "mips-unknown-linux-gnu", chip = "mips32">"#),
            "little-endian",
        ),
    ] {
        let errors = compile(text, &Options::default()).codegen.diagnostics;
        assert!(errors.iter().any(|error| error.message.contains(reason)), "{text}: {errors:?}");
    }
}

fn module(attribute: &str) -> String {
    format!("module attributes {{{attribute}}} {{ func.func @f() {{ return }} }}")
}
