//! The text that a printer has written, and what its parts stand for.

use phiground_ir::limits::MAX_OUTPUT_BYTES;
use phiground_ir::{
    Block, BlockMark, Body, BodyId, FunctionMark, HeaderMark, LineMark, Listing, Module, SourceMap, Span,
    Value, ValueMark,
};

pub struct Output {
    pub text: String,
    map: Option<SourceMap>,
}

/// What all printers can do. Each method returns the printer, so that calls form a chain.
pub trait Print: Sized {
    fn out(&mut self) -> &mut Output;

    #[inline]
    fn put(&mut self, text: &str) -> &mut Self {
        self.out().text.push_str(text);
        self
    }

    #[inline]
    fn number(&mut self, number: impl itoa::Integer) -> &mut Self {
        self.put(itoa::Buffer::new().format(number))
    }

    /// Prints each item with `item`, and commas between them.
    #[inline]
    fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut item: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        for (position, next) in items.into_iter().enumerate() {
            if self.out().is_full() {
                break;
            }
            item(if position == 0 { self } else { self.put(", ") }, next);
        }
        self
    }
}

impl Print for Output {
    #[inline]
    fn out(&mut self) -> &mut Output {
        self
    }
}

impl Output {
    pub fn new(source_map: bool) -> Self {
        Self { text: String::new(), map: source_map.then(SourceMap::default) }
    }

    /// Reserves memory for the text of the whole module, so that the first share's printer can append the others'
    /// texts. The estimate is generous, since memory that is never touched costs nothing.
    pub fn for_module(module: &Module, source_map: bool) -> Self {
        const BYTES_PER_OP: usize = 56;
        let mut out = Self::new(source_map);
        let ops: usize = module.bodies.values().map(Body::op_count).sum();
        out.text.reserve(ops * BYTES_PER_OP + module.llvm.header.len() + module.llvm.footer.len());
        out
    }

    /// Whether the text has passed the limit on output. A printer then stops, and its caller sees from the text's
    /// length that it is incomplete.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.text.len() > MAX_OUTPUT_BYTES
    }

    /// Prints a number that is probably short, as most names are. Pushing a few digits is faster than copying a
    /// string.
    #[inline]
    pub fn small_number(&mut self, number: u32) -> &mut Self {
        if number >= 10_000 {
            return self.number(number);
        }
        for power in [1000, 100, 10] {
            if number >= power {
                self.text.push(char::from(b'0' + (number / power % 10) as u8));
            }
        }
        self.text.push(char::from(b'0' + (number % 10) as u8));
        self
    }

    #[inline]
    pub fn position(&self) -> usize {
        self.text.len()
    }

    /// Marks the text since `start` as an op or a block label that comes from the span `origin` of the input.
    #[inline]
    pub fn mark_line(&mut self, start: usize, origin: Span) {
        if let Some(map) = &mut self.map {
            map.lines.push(LineMark { span: Span::new(start, self.text.len()), origin });
        }
    }

    /// Marks the text since `start` as the name of a value.
    #[inline]
    pub fn mark_value(&mut self, start: usize, body: BodyId, value: Value) {
        if let Some(map) = &mut self.map {
            map.values.push(ValueMark { span: Span::new(start, self.text.len()), body, value });
        }
    }

    /// Marks the text since `start` as absent from the input. The mark replaces any such marks inside it.
    #[inline]
    pub fn mark_added(&mut self, start: usize) {
        if let Some(map) = &mut self.map {
            while map.added.pop_if(|inner| inner.from as usize >= start).is_some() {}
            map.added.push(Span::new(start, self.text.len()));
        }
    }

    /// Marks the text since `start` as the line that opens `body`.
    pub fn mark_header(&mut self, start: usize, body: BodyId) {
        if let Some(map) = &mut self.map {
            map.headers.push(HeaderMark { span: Span::new(start, self.text.len()), body });
        }
    }

    /// Marks the text since the header of `body` as a whole function.
    pub fn mark_function(&mut self, body: BodyId) {
        if let Some(map) = &mut self.map
            && let Some(header) = map.headers.iter().rfind(|header| header.body == body)
        {
            let span = Span::new(header.span.range().start, self.text.len());
            map.functions.push(FunctionMark { span, body });
        }
    }

    /// Marks the text since `start` as the code of a block in the root region of `body`.
    #[inline]
    pub fn mark_block(&mut self, start: usize, body: BodyId, block: Block) {
        if let Some(map) = &mut self.map {
            map.blocks.push(BlockMark { span: Span::new(start, self.text.len()), body, block });
        }
    }

    pub fn finish(self) -> Listing {
        Listing { text: self.text, map: self.map.unwrap_or_default() }
    }
}
