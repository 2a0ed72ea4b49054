//! Constant expressions. Those that LLVM 22 has dropped become instructions at the top of their function.

use phiground_ir::{Diagnostic, Label, Meaning, Span, Value};

use super::draft::Draft;
use super::instructions::instruction_row;
use super::{Reader, faults, suggesting};
use crate::cursor::{ByteSet, Cursor, Parse};

const WORDS: &[&str] = &["null", "undef", "poison", "zeroinitializer", "true", "false", "none"];

/// The opcodes that LLVM 22 allows in a constant expression.
#[rustfmt::skip]
const CURRENT: &[&str] = &[
    "add", "sub", "xor", "trunc", "bitcast", "ptrtoint", "ptrtoaddr", "inttoptr", "addrspacecast", "getelementptr",
    "extractelement", "insertelement", "shufflevector",
];

/// The opcodes that older versions allowed too. Divisions are left out: one may trap, so it must not be moved to
/// the top of its function.
#[rustfmt::skip]
const DROPPED: &[&str] = &[
    "mul", "shl", "lshr", "ashr", "and", "or", "icmp", "fcmp", "select", "zext", "sext", "fptrunc", "fpext", "uitofp",
    "sitofp", "fptoui", "fptosi", "fadd", "fsub", "fmul", "fdiv", "fneg",
];

impl Reader<'_> {
    /// Reads an instruction whose operands stand in parentheses.
    pub(super) fn constant_expression(&mut self) -> Parse<Value> {
        let start = self.cursor.position();
        let word = self.cursor.peek_word();
        let mut ahead = self.cursor;
        let span = Span::new(start, start + word.len());
        ahead.advance(word.len());
        if self.cursor.starts_a_line() && !has_parentheses(ahead) {
            return self.cursor.missing("a value");
        }
        let Some(def) = instruction_row(word) else {
            return self.cursor.expected("a value").map_err(|error| self.advice_on_value(*error, word));
        };
        let is_dropped = !CURRENT.contains(&word);
        if is_dropped && !(DROPPED.contains(&word) && self.may_compute()) {
            let error = Diagnostic::error(span, format!("in LLVM 22, {word} cannot be part of an operand"));
            return Err(error.help("give it a line of its own, and use its result here").into());
        }
        self.cursor = ahead;
        let mut op = Draft::new(def);
        self.constants.open_expressions += 1;
        if is_dropped || !matches!(def.meaning, Meaning::Cast(_)) {
            self.flags(&mut op)?;
        }
        self.predicate(&mut op)?;
        self.cursor.expect("(")?;
        self.nested(|this| this.computation(&mut op))?;
        self.constants.open_expressions -= 1;
        self.cursor.expect(")")?;

        let is_computed = is_dropped || !op.operands.iter().all(|&operand| self.is_constant(operand));
        let value = self.pooled(op, start);
        if is_computed {
            self.tolerate(span, faults::OLD_EXPRESSION);
            let label = Label::Text(self.context().name(word));
            let body = self.body();
            body.set_label(value, label);
            if let Some(instruction) = body.defining_op(value) {
                body.set_inline(instruction, false);
            }
        }
        Ok(value)
    }

    pub(super) fn is_constant(&self, value: Value) -> bool {
        self.module.bodies[self.id].is_llvm_constant(&self.module.context, value)
    }

    /// Whether the expression being read could become an instruction: it is in a function, and in no aggregate.
    fn may_compute(&self) -> bool {
        self.depth == self.constants.open_expressions && self.is_in_function()
    }

    pub(super) fn is_in_function(&self) -> bool {
        self.module.owner(self.id).is_some_and(|owner| owner.meaning() == Meaning::Function)
    }

    #[cold]
    fn advice_on_value(&mut self, error: Diagnostic, word: &str) -> Box<Diagnostic> {
        let label = crate::labels::label_for(self.context(), word);
        match self.type_of_local(label) {
            Some(_) => error.help(format!("did you mean %{word}?")).into(),
            None if super::types::is_type_word(word) => error.help("the type is not repeated here").into(),
            None => suggesting(error, "", word, WORDS),
        }
    }
}

/// Whether a parenthesis follows the flags that come next. In an instruction, a type does.
fn has_parentheses(mut cursor: Cursor) -> bool {
    while cursor.peek().is_ascii_lowercase() && !super::types::is_type_word(cursor.peek_word()) {
        cursor.take(&ByteSet::WORD);
    }
    cursor.peek() == b'('
}
