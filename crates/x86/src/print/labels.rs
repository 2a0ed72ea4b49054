//! The local labels of a function.

use cranelift_entity::SecondaryMap;
use phiground_ir::Label;
use rustc_hash::FxHashSet;

use super::Printer;
use crate::machine::{Arg, Block, Function, Literal, Opcode};

/// Each jump repeats the label of its target, so a longer name is cut.
const LONGEST_NAME: usize = 200;

/// A block is `.L3_loop` in function 3 if the source calls it `loop`. Where that name is taken, is not plain or
/// is missing, the block's place in the listing comes in: `.L3.7_loop`, or `.L3.7`.
pub struct Labels {
    function: usize,
    blocks: SecondaryMap<Block, Option<BlockLabel>>,
}

#[derive(Clone, Copy)]
struct BlockLabel {
    name: Label,
    number: Option<u32>,
    starts_loop: bool,
}

impl Labels {
    pub fn new(printer: &Printer, function: &Function, number: usize) -> Self {
        let mut blocks = SecondaryMap::<Block, Option<BlockLabel>>::with_capacity(function.blocks.len());
        let mut is_earlier = SecondaryMap::<Block, bool>::with_capacity(function.blocks.len());
        let mut mention = |target: Block, starts_loop: bool| {
            let label = BlockLabel { name: function.blocks[target].label, number: None, starts_loop: false };
            blocks[target].get_or_insert(label).starts_loop |= starts_loop;
        };
        for &block in &function.order {
            is_earlier[block] = true;
            let data = &function.blocks[block];
            for &inst in data.insts.iter().rev().take_while(|inst| inst.opcode.is_terminator()) {
                if let [Arg::Label(target)] = *function.args(inst) {
                    mention(target, is_earlier[target] && !data.is_cold);
                } else if inst.opcode == Opcode::Invoke {
                    mention(data.successors[1], false);
                }
            }
        }
        for literal in &function.literals {
            if let Literal::JumpTable { from, .. } = literal {
                function.blocks[*from].successors.iter().for_each(|&target| mention(target, false));
            }
        }
        let mut taken = FxHashSet::default();
        let mut count = 0;
        for &block in &function.order {
            let Some(label) = &mut blocks[block] else { continue };
            let is_plain = match label.name {
                Label::None => false,
                Label::Number(_) => true,
                Label::Text(name) => {
                    let text = &printer.unit.module.context[name];
                    text.len() <= LONGEST_NAME
                        && text.chars().all(is_plain)
                        && !text.starts_with(|first: char| first.is_ascii_digit())
                }
            };
            count += 1;
            label.number = (!is_plain || !taken.insert(label.name)).then_some(count);
        }
        Self { function: number, blocks }
    }

    /// Whether the block needs a label, and if so, whether a loop starts there.
    pub fn starts_loop(&self, block: Block) -> Option<bool> {
        self.blocks[block].map(|label| label.starts_loop)
    }
}

impl Printer<'_> {
    pub(super) fn block_label(&mut self, labels: &Labels, block: Block) -> &mut Self {
        let Some(label) = labels.blocks[block] else { return self };
        self.put(".L").number(labels.function);
        if let Some(number) = label.number {
            self.put(".").number(number);
        }
        match label.name {
            Label::None => self,
            Label::Number(number) => self.put("_").number(number),
            Label::Text(name) => {
                let text = self.unit.module.context[name]
                    .chars()
                    .map(|character| if is_plain(character) { character } else { '_' });
                self.put("_").assembly.listing.text.extend(text.take(LONGEST_NAME));
                self
            }
        }
    }

    pub(super) fn literal_label(&mut self, labels: &Labels, index: u32) -> &mut Self {
        self.put(".LC").number(labels.function).put("_").number(index)
    }
}

fn is_plain(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '.')
}
