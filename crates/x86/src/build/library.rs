//! Calls of the C library and the compiler's runtime that the back end adds by itself, such as `memcpy` for a
//! copy.
//!
//! A program may define a function with the same name, and such a call must never reach that one. If the
//! symbol table has no name left for the library's function, the builder uses other code where it can, and
//! otherwise refuses the function.

use phiground_ir::Span;

use super::{Argument, Builder, Callee, Part, Parts, Piece};
use crate::machine::Base;

const STANDARD_ERROR: Part = Part::Int(2);
const ABORT_SIGNAL: Part = Part::Int(6);

/// A function of the library that the code needs, and whose every name the program has taken.
pub struct Unreachable {
    pub name: String,
    /// The op that needs the function.
    pub span: Span,
}

impl Builder<'_> {
    pub(super) fn can_call(&self, name: &str) -> bool {
        self.symbols.library(name).is_some()
    }

    /// Calls a function of the library. If the call cannot be made, [`Self::finish`] fails.
    pub fn call_library(&mut self, name: &str, arguments: &[Argument], results: &[Piece]) -> Parts {
        let Some(symbol) = self.symbols.library(name) else {
            self.unreachable.get_or_insert(Unreachable { name: name.into(), span: self.origin });
            return results.iter().map(|piece| piece.scalar.constant(0)).collect();
        };
        let callee = Callee::at(Part::Address(Base::Symbol(symbol), 0));
        self.call(Callee { is_variadic: name.ends_with("printf"), ..callee }, arguments, results)
    }

    /// Calls a function of the C library that takes words, and whose result is not needed.
    pub fn call_with_words(&mut self, name: &str, words: &[Part]) {
        let arguments: Vec<_> = words.iter().map(|&word| Argument::word(word)).collect();
        self.call_library(name, &arguments, &[]);
    }

    /// Writes a line to the standard error and stops the program. This ends the block.
    pub fn abort_with(&mut self, message: &[u8]) {
        if self.can_call("dprintf") {
            let texts = [self.text(b"%s\n"), self.text(message)];
            self.call_with_words("dprintf", &[STANDARD_ERROR, texts[0], texts[1]]);
        } else {
            let line = self.text(&[message, b"\n"].concat());
            self.call_with_words("write", &[STANDARD_ERROR, line, Part::Int(message.len() as i64 + 1)]);
        }
        if self.can_call("abort") {
            self.call_with_words("abort", &[]);
        } else {
            self.call_with_words("raise", &[ABORT_SIGNAL]);
        }
        self.trap();
    }
}
