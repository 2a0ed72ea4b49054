//! What each stretch of a text stands for, so that the input and the outputs can be linked.

use crate::{Block, BodyId, Span, Value};

/// The text of an op, a block label or an instruction.
#[derive(Clone, Copy, Debug)]
pub struct LineMark {
    pub span: Span,
    /// The span in the input of the op or block that it comes from.
    pub origin: Span,
}

/// One mention of a value: its name, or the register that holds it.
#[derive(Clone, Copy, Debug)]
pub struct ValueMark {
    pub span: Span,
    pub body: BodyId,
    pub value: Value,
}

#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    pub lines: Vec<LineMark>,
    pub values: Vec<ValueMark>,
    /// The text of ops and values that the input did not have.
    pub added: Vec<Span>,
    /// Where the text of each block of a function starts, and with `None`, where the last one ends.
    pub blocks: Vec<(u32, Option<(BodyId, Block)>)>,
}

/// Printed text. Its map is empty unless one was asked for.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub text: String,
    pub map: SourceMap,
}

impl SourceMap {
    /// Puts a reader's marks in the order of the text. Most are out of place only within their op. Settling
    /// those first leaves long runs, which the general sort merges quickly.
    pub fn sort_values(&mut self) {
        const MAX_MOVE: usize = 32;
        for end in 1..self.values.len() {
            let span = self.values[end].span;
            let earlier = self.values[..end].iter().rev().take(MAX_MOVE);
            let later = earlier.take_while(|mark| mark.span > span).count();
            (end - later..end).rev().for_each(|at| self.values.swap(at, at + 1));
        }
        self.values.sort_by_key(|mark| mark.span);
    }
}
