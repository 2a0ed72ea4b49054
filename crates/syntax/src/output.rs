//! The text that a printer has written, and what its parts stand for.

use phiground_ir::{Block, BodyId, LineMark, Listing, SourceMap, Span, Value, ValueMark};

pub struct Output {
    pub text: String,
    map: Option<SourceMap>,
}

impl Output {
    pub fn new(source_map: bool) -> Self {
        Self { text: String::new(), map: source_map.then(SourceMap::default) }
    }

    #[inline]
    pub fn put(&mut self, text: &str) -> &mut Self {
        self.text.push_str(text);
        self
    }

    #[inline]
    pub fn number(&mut self, number: impl itoa::Integer) -> &mut Self {
        self.put(itoa::Buffer::new().format(number))
    }

    #[inline]
    pub fn position(&self) -> usize {
        self.text.len()
    }

    /// The text since `start` is an op or a block label that comes from `origin`.
    #[inline]
    pub fn mark_line(&mut self, start: usize, origin: Span) {
        if let Some(map) = &mut self.map {
            map.lines.push(LineMark { span: Span::new(start, self.text.len()), origin });
        }
    }

    /// The text since `start` names a value.
    #[inline]
    pub fn mark_value(&mut self, start: usize, body: BodyId, value: Value) {
        if let Some(map) = &mut self.map {
            map.values.push(ValueMark { span: Span::new(start, self.text.len()), body, value });
        }
    }

    /// The text since `start` was not in the input. The mark takes in any marks inside it.
    #[inline]
    pub fn mark_added(&mut self, start: usize) {
        if let Some(map) = &mut self.map {
            while map.added.pop_if(|inner| inner.from as usize >= start).is_some() {}
            map.added.push(Span::new(start, self.text.len()));
        }
    }

    /// The text of a function's block starts here, or with `None`, that of its last one ends.
    #[inline]
    pub fn mark_block(&mut self, block: Option<(BodyId, Block)>) {
        if let Some(map) = &mut self.map {
            map.blocks.push((self.text.len() as u32, block));
        }
    }

    pub fn finish(self) -> Listing {
        Listing { text: self.text, map: self.map.unwrap_or_default() }
    }
}
