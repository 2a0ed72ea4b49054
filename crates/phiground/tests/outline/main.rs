//! Finding the way round a large text: its functions, its variables, their verdicts, and cutting one function out.

mod cutting;
mod functions;
mod variables;
mod verdicts;

use phiground::{Compilation, Options, Slot};

fn with_passes(passes: &[&str]) -> Options {
    Options { passes: Some(passes.iter().map(|&pass| pass.into()).collect()), ..Options::default() }
}

fn compile_with(text: &str, options: &Options) -> Compilation {
    let compilation = phiground::compile(text, options);
    assert!(compilation.verifier.ok, "{:#?}", compilation.verifier.diagnostics);
    compilation
}

fn compile(text: &str) -> Compilation {
    compile_with(text, &Options::default())
}

fn slot<'a>(compilation: &'a Compilation, name: &str) -> &'a Slot {
    compilation
        .verifier
        .slots
        .iter()
        .find(|slot| slot.name == name)
        .unwrap_or_else(|| panic!("no slot {name}"))
}

/// A part of a text, by offsets in UTF-16 units.
fn excerpt(text: &str, from: u32, to: u32) -> String {
    String::from_utf16(&Vec::from_iter(text.encode_utf16())[from as usize..to as usize]).unwrap()
}
