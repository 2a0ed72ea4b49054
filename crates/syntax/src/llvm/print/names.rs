//! The printed names of a function's values and blocks, which share one namespace.
//!
//! The user's names stay, and so do the numbers: LLVM allows gaps in them as long as they rise. A block
//! that a `blockaddress` names is *pinned*. The constant is printed as it was read, so such a block keeps its label
//! whatever a pass has moved or copied in front of it.

use cranelift_entity::SecondaryMap;
use phiground_ir::{Block, Body, Context, Label, Value, write_llvm_name};

use crate::llvm::words::MAX_LOCAL_NUMBER;
use crate::output::Output;
use crate::unique::{PrintedName, UniqueNames};

pub struct Names<'a> {
    context: &'a Context,
    unique: UniqueNames<'a>,
    /// The name of each value. A constant has none, since it is printed in place.
    values: SecondaryMap<Value, Option<PrintedName>>,
    blocks: SecondaryMap<Block, Option<PrintedName>>,
    claimed: Vec<PrintedName>,
    /// The least number that the next numbered value or block may have.
    next_number: u32,
    /// The numbers of the pinned blocks that are still to come, with the next one last.
    pinned_numbers: Vec<u32>,
    /// Whether the entry block has the number that LLVM would give it by its place, so that it needs no label.
    pub entry_is_implied: bool,
}

impl<'a> Names<'a> {
    pub fn new(context: &'a Context) -> Self {
        let unique = UniqueNames::new(context);
        let values = SecondaryMap::new();
        let blocks = SecondaryMap::new();
        Self {
            context,
            unique,
            values,
            blocks,
            claimed: Vec::new(),
            next_number: 0,
            pinned_numbers: Vec::new(),
            entry_is_implied: false,
        }
    }

    /// Forgets the last body, whose ids would be mistaken for those of the next.
    pub fn clear(&mut self) {
        self.claimed.drain(..).for_each(|name| self.unique.release(name));
        self.values.clear();
        self.blocks.clear();
        self.next_number = 0;
    }

    /// Names the values and blocks of a function, in the order in which they are printed.
    pub fn name_all(&mut self, body: &Body) {
        self.unique.start_round();
        self.values.resize(body.value_count());
        let read = (0..body.value_count() as u32)
            .map(Value::from_u32)
            .take_while(|&value| !body.is_new_value(value));
        let blocks = body.blocks(Body::ROOT);
        let labels =
            read.map(|value| body.label(value)).chain(blocks.iter().map(|&block| body.block_label(block)));
        labels.filter(|label| matches!(label, Label::Text(_))).for_each(|label| self.unique.reserve(label));
        self.pin_blocks(body);
        for (position, &block) in blocks.iter().enumerate() {
            let (parameters, phis) =
                body.arguments(block).split_at(if position == 0 { body.arguments(block).len() } else { 0 });
            parameters.iter().for_each(|&value| self.name_value(body, value));
            if position == 0 {
                self.entry_is_implied = body.block_label(block) == Label::Number(self.next_number);
            }
            self.name_block(body, block);
            phis.iter().for_each(|&value| self.name_value(body, value));
            for op in body.ops(block) {
                if let [result] = *body.results(op)
                    && !body.view(self.context, op).is_llvm_constant()
                {
                    self.name_value(body, result);
                }
            }
        }
    }

    /// Sets the labels of the pinned blocks aside, before anything else is named.
    fn pin_blocks(&mut self, body: &Body) {
        for &block in body.blocks(Body::ROOT).iter().rev().filter(|&&block| body.is_named_by_address(block)) {
            match body.block_label(block) {
                Label::Number(number) => self.pinned_numbers.push(number),
                label => self.blocks[block] = Some(self.claim(label, true, "bb")),
            }
        }
    }

    fn name_block(&mut self, body: &Body, block: Block) {
        if self.blocks[block].is_none() {
            if body.is_named_by_address(block) {
                self.pinned_numbers.pop();
            }
            self.blocks[block] = Some(self.claim(body.block_label(block), true, "bb"));
        }
    }

    #[inline(always)]
    fn name_value(&mut self, body: &Body, value: Value) {
        self.values[value] = Some(self.claim(body.label(value), !body.is_new_value(value), "v"));
    }

    /// The printed name for a label. A number that would be out of order becomes a name that starts with `prefix`.
    #[inline(always)]
    fn claim(&mut self, label: Label, is_from_text: bool, prefix: &str) -> PrintedName {
        let free_numbers = self.next_number..self.pinned_numbers.last().copied().unwrap_or(MAX_LOCAL_NUMBER);
        let name = match label {
            Label::Number(number) if is_from_text && free_numbers.contains(&number) => {
                self.next_number = number + 1;
                return PrintedName::Label(label);
            }
            Label::Number(number) => return self.invent(&format!("{prefix}{number}")),
            Label::None => return self.invent(prefix),
            Label::Text(text) => match self.unique.try_claim(label, is_from_text) {
                Some(name) => name,
                None => self.unique.claim_like(&self.context[text]),
            },
        };
        self.claimed.push(name);
        name
    }

    pub fn invent(&mut self, stem: &str) -> PrintedName {
        let name = self.unique.claim_like(stem);
        self.claimed.push(name);
        name
    }

    #[inline]
    pub fn of_value(&self, value: Value) -> Option<PrintedName> {
        self.values[value]
    }

    pub fn of_block(&self, block: Block) -> PrintedName {
        self.blocks[block].unwrap_or(PrintedName::Label(Label::None))
    }

    /// Writes a name without its sigil.
    #[inline(always)]
    pub fn write(&self, name: PrintedName, out: &mut Output) {
        match self.unique.text(name) {
            Some(text) => write_llvm_name(&mut out.text, text),
            None => self.unique.write(name, out),
        }
    }
}
