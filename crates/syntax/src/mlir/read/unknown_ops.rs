//! The errors for a word that stands where an op should, but is not the name of one.

use phiground_ir::{Diagnostic, Span, dialects, nearest};

use super::Reader;
use super::op::{CLOSED_DIALECTS, outside_a_function};
use crate::damage::STRAY_LINE;

impl Reader<'_> {
    pub(super) fn unknown_op(&self, name: &str, span: Span) -> Box<Diagnostic> {
        let Some(open) = self.suspended.last() else {
            return match name {
                "return" => outside_a_function(span),
                _ if name != "func" && !name.contains('.') => {
                    unknown_name(name, span).help(STRAY_LINE).into()
                }
                _ => unknown_name(name, span).into(),
            };
        };
        // Some words mean something once the region is closed: in a function, or in the op around the region.
        let belongs_outside = matches!(name, "return" | "call" | "else" | "do" | "case" | "default");
        if belongs_outside && closing_braces(self.cursor.rest()) < self.suspended.len() {
            let error = Diagnostic::error(span, format!("a '}}' is missing before this '{name}'"));
            return error.note(open.brace, "this '{' is still open").into();
        }
        if name == "return" && open.op.def.name.starts_with("scf.") {
            let message = format!("'return' cannot leave the function from inside {}", open.op.def.name);
            let help = "hand the value out with scf.yield and return after the region, or branch with cf";
            return Diagnostic::error(span, message).help(help).into();
        }
        unknown_name(name, span).into()
    }
}

/// How many more braces the text closes than it opens, outside its comments and strings.
fn closing_braces(text: &[u8]) -> usize {
    let mut balance = 0isize;
    let mut bytes = text.iter().peekable();
    while let Some(byte) = bytes.next() {
        match byte {
            b'{' => balance -= 1,
            b'}' => balance += 1,
            b'/' if bytes.peek() == Some(&&b'/') => _ = bytes.find(|byte| matches!(byte, b'\n' | b'\r')),
            b'"' => {
                while bytes.find(|byte| matches!(byte, b'"' | b'\\')) == Some(&b'\\') {
                    bytes.next();
                }
            }
            _ => {}
        }
    }
    balance.max(0).unsigned_abs()
}

/// The error for a name that we do not know, with the nearest names that we do.
pub(super) fn misspelt_op(name: &str, span: Span) -> Diagnostic {
    const SUFFIXES: [(&str, &str); 4] =
        [("i", "integers"), ("si", "signed integers"), ("ui", "unsigned integers"), ("f", "floats")];
    let error = Diagnostic::error(span, format!("unknown op '{name}'"));
    let all_names = || dialects::all().map(|def| def.name);
    let typed = SUFFIXES.iter().filter_map(|(suffix, operands)| {
        let full = all_names().find(|full| full.strip_prefix(name) == Some(suffix))?;
        Some(format!("{full} for {operands}"))
    });
    let typed: Vec<String> = typed.collect();
    if !typed.is_empty() {
        return error.help(format!("its name ends in the kind of its operands: {}", typed.join(", ")));
    }
    match nearest(name, all_names()) {
        Some(near) => error.help(format!("did you mean {near}?")),
        None => error,
    }
}

fn unknown_name(name: &str, span: Span) -> Diagnostic {
    // Ops such as `addi` and `br` moved into dialects, and `return` needs its prefix in a nested region.
    let has_this_stem = |full: &&str| full.split_once('.').is_some_and(|(_, short)| short == name);
    if let Some(full) = dialects::all().map(|def| def.name).find(has_this_stem) {
        return Diagnostic::error(span, format!("unknown op '{name}'"))
            .help(format!("write it with its dialect: {full}"));
    }
    let error = misspelt_op(name, span);
    match name.split_once('.') {
        Some((dialect, _)) if CLOSED_DIALECTS.contains(&dialect) => error,
        _ => {
            error.help("any op can be read in generic form: print it with `mlir-opt --mlir-print-op-generic`")
        }
    }
}
