//! Printing an op by filling in the text of an earlier one.
//!
//! Two [self-contained](phiground_ir::Meaning::is_self_contained) ops with the same [`OpKey`] print alike, except for
//! the names of their operands. The printer interprets the form of the first such op to make a *stencil*: the op's
//! text with a *hole* for each operand, as in `arith.addi _, _ : i32`. For later ops it copies the stencil and writes
//! names into the holes. Debug builds also print each op through its form, and compare the two texts.

use phiground_ir::{OpKey, OpMemo, OpRef, Value};
use smallvec::SmallVec;

use super::Printer;
use crate::output::{Output, Print};

pub type Stencils = OpMemo<Stencil>;

pub struct Stencil {
    /// The op's text from its name on, with one placeholder byte at each hole.
    text: Box<str>,
    holes: SmallVec<[Hole; 4]>,
}

struct Hole {
    /// The position of the placeholder in the stencil's text.
    offset: u16,
    /// The position of the value among the op's operands.
    operand: u16,
}

/// A value that the form asked for while a stencil was being made.
pub struct Placeholder {
    offset: usize,
    value: Value,
}

impl Printer<'_> {
    /// Prints a self-contained op from its name on.
    #[inline(always)]
    pub(super) fn print_with_stencil(&mut self, op: OpRef, stencils: &mut Stencils) {
        let Some(key) = OpKey::of(op) else { return self.print_through_form(op) };
        let stencil = match stencils.get(&key) {
            Some(stencil) => stencil,
            None => match self.make_stencil(op) {
                Some(stencil) => stencils.insert(key, stencil),
                None => return self.print_through_form(op),
            },
        };
        let start = self.out.position();
        let operands = op.operands();
        let mut copied = 0;
        for hole in &stencil.holes {
            let offset = usize::from(hole.offset);
            self.put(&stencil.text[copied..offset]).value(operands[usize::from(hole.operand)]);
            copied = offset + 1;
        }
        self.put(&stencil.text[copied..]);
        if cfg!(debug_assertions) {
            let expected = self.text_through_form(op);
            assert_eq!(self.out.text[start..], expected, "a stencil has changed an op's text");
        }
    }

    /// Writes a placeholder instead of the value's name if a stencil is being made, and returns whether it did.
    #[inline]
    pub(super) fn write_placeholder(&mut self, value: Value) -> bool {
        let Some(placeholders) = &mut self.placeholders else { return false };
        placeholders.push(Placeholder { offset: self.out.position(), value });
        self.put("_");
        true
    }

    /// Fails if the op uses a value twice, since its holes could not be told apart. A later op then makes the stencil.
    #[inline(never)]
    fn make_stencil(&mut self, op: OpRef) -> Option<Stencil> {
        self.placeholders = Some(Vec::new());
        let text = self.text_through_form(op).into();
        let hole = |Placeholder { offset, value }| {
            let mut uses = (0..).zip(op.operands()).filter(|&(_, &operand)| operand == value);
            match (uses.next(), uses.next()) {
                (Some((operand, _)), None) => Some(Hole { offset: offset.try_into().ok()?, operand }),
                _ => None,
            }
        };
        let holes = self.placeholders.take()?.into_iter().map(hole).collect::<Option<_>>()?;
        Some(Stencil { text, holes })
    }

    fn print_through_form(&mut self, op: OpRef) {
        self.name_and_form(op, None);
    }

    /// The text that the op's form gives. The output and its source map stay as they are.
    fn text_through_form(&mut self, op: OpRef) -> String {
        let output = std::mem::replace(&mut self.out, Output::new(false));
        self.print_through_form(op);
        std::mem::replace(&mut self.out, output).text
    }
}
