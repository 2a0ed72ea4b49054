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
