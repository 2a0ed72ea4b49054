//! What each stretch of a text stands for, so that the input and the outputs can be linked.

use crate::{Block, BodyId, Span, Value};

/// The text of an op, a block label or an instruction.
#[derive(Clone, Copy, Debug)]
pub struct LineMark {
    pub span: Span,
    /// The span in the input of the op or block that it comes from.
    pub origin: Span,
}

/// One mention of a value: its name, the register that holds it, or the stack cell that it is the address of.
#[derive(Clone, Copy, Debug)]
pub struct ValueMark {
    pub span: Span,
    pub body: BodyId,
    pub value: Value,
}

/// The line that opens a body, such as the first line of a function.
#[derive(Clone, Copy, Debug)]
pub struct HeaderMark {
    pub span: Span,
    pub body: BodyId,
}

/// The whole text of a function that has a body, from its first line to its closing brace.
#[derive(Clone, Copy, Debug)]
pub struct FunctionMark {
    pub span: Span,
    pub body: BodyId,
}

/// The code of a block in the root region of a body. The label is left out, unless it shows the block's arguments.
#[derive(Clone, Copy, Debug)]
pub struct BlockMark {
    pub span: Span,
    pub body: BodyId,
    pub block: Block,
}

/// The marks of one text, which is either the input or something printed.
#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    pub lines: Vec<LineMark>,
    pub values: Vec<ValueMark>,
    /// The text of ops and values that the input did not have.
    pub added: Vec<Span>,
    pub functions: Vec<FunctionMark>,
    /// Only printers mark headers and blocks.
    pub headers: Vec<HeaderMark>,
    pub blocks: Vec<BlockMark>,
}

/// Printed text. Its map is empty unless one was asked for.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub text: String,
    pub map: SourceMap,
}

impl Listing {
    /// The line that opens `body`.
    pub fn header(&self, body: BodyId) -> Option<&str> {
        let mark = self.map.headers.iter().find(|mark| mark.body == body)?;
        Some(self.text[mark.span.range()].trim_end())
    }

    /// The lines of each block of `body`, without blank lines and without the block's own indentation.
    pub fn block_lines(&self, body: BodyId) -> impl Iterator<Item = Vec<&str>> {
        let indent = |line: &str| line.len() - line.trim_start().len();
        self.map.blocks.iter().filter(move |mark| mark.body == body).map(move |mark| {
            let lines = self.text[mark.span.range()].lines().filter(|line| !line.is_empty());
            let margin = lines.clone().next_back().map_or(0, indent);
            lines.map(|line| &line[indent(line).min(margin)..]).collect()
        })
    }
}

impl SourceMap {
    /// Puts a reader's marks in the order of the text. Most marks are out of place only within their op, so a
    /// short insertion sort comes first. It leaves long sorted runs, which the general sort merges quickly.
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
