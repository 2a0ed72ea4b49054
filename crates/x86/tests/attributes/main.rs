//! What a program says besides its instructions is honoured or refused by name, and never ignored.

mod honoured;
mod linking;
mod portability;
mod refused;

use phiground_x86::{Assembly, Options, Syntax, compile};

/// Compiles a valid program, which is MLIR if it has an op of the `llvm` or `func` dialect and else LLVM IR.
fn assemble_in(text: &str, syntax: Syntax) -> Assembly {
    let reading = if text.contains("llvm.func") || text.contains("func.func") {
        phiground_syntax::mlir::read(text, 0..text.len(), false)
    } else {
        phiground_syntax::llvm::read(text, 0..text.len(), false)
    };
    assert!(
        !reading.diagnostics.iter().any(|diagnostic| diagnostic.is_error()),
        "{text}\n{:?}",
        reading.diagnostics
    );
    assert_eq!(phiground_ir::verify::verify(&reading.module).errors, [], "{text}");
    compile(&reading.module, &Options { syntax, ..Options::default() })
}

fn errors(assembly: &Assembly) -> Vec<&str> {
    assembly
        .diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.is_error())
        .map(|diagnostic| diagnostic.message.as_str())
        .collect()
}

/// The listing of a program of which nothing is refused.
fn listing_in(text: &str, syntax: Syntax) -> String {
    let assembly = assemble_in(text, syntax);
    assert_eq!(errors(&assembly), [""; 0], "{text}");
    assembly.listing.text
}

fn listing(text: &str) -> String {
    listing_in(text, Syntax::Att)
}

/// Asserts that just one thing is refused, with these words in the message.
fn assert_refused(text: &str, words: &str) {
    let assembly = assemble_in(text, Syntax::Att);
    let errors = errors(&assembly);
    assert!(errors.len() == 1 && errors[0].contains(words), "{text}\nwanted: {words}\ngot: {errors:?}");
}
