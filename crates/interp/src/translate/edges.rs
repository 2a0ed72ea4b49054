//! Labels and edges. An edge passes its block arguments by a parallel copy.
//!
//! A *label* is a number that stands for a position in the code, and can be used before it is *bound* to that
//! position. An [`Edge`] is a jump to a label together with its moves, and the methods that make one return
//! its index in the function's list. A [`FrameSlot`] names the registers that hold a value.

use cranelift_entity::EntityRef;
use phiground_ir::{self as ir, Block, Region};
use rustc_hash::FxHashSet;

use super::Translator;
use crate::code::{Action, Edge, FrameSlot, Move};
use crate::stop::{Result, Stop};

impl Translator<'_> {
    /// Emits a branch to the first label if the condition is true, and otherwise to the second.
    pub(super) fn branch(&mut self, condition: FrameSlot, labels: [u32; 2]) -> Result<()> {
        let edges = [self.edge(labels[0], &[], &[])?, self.edge(labels[1], &[], &[])?];
        self.emit(Action::Branch { condition: condition.register, edges });
        Ok(())
    }

    /// Makes the edge that stands for an edge of the IR.
    pub(super) fn translate_edge(&mut self, edge: ir::Edge) -> Result<u32> {
        let values = self.slots(self.body.edge_arguments(edge))?;
        let index = self.edge_to(self.body.target(edge), &values)?;
        self.function.edges[index as usize].origin = Some(edge);
        Ok(index)
    }

    /// Makes an edge that passes `values` to the entry block of a region.
    pub(super) fn edge_into(&mut self, region: Region, values: &[FrameSlot]) -> Result<u32> {
        self.edge_to(self.entry(region)?, values)
    }

    fn edge_to(&mut self, block: Block, values: &[FrameSlot]) -> Result<u32> {
        let arguments = self.slots(self.body.arguments(block))?;
        self.edge(label_of(block), &arguments, values)
    }

    /// Makes an edge that copies `values` to `targets`, and goes to `label`.
    pub(super) fn edge(&mut self, label: u32, targets: &[FrameSlot], values: &[FrameSlot]) -> Result<u32> {
        let start = self.function.moves.len() as u32;
        let moves = self.sequentialise(targets, values)?;
        self.function.moves.extend(moves);
        let moves = start..self.function.moves.len() as u32;
        self.function.edges.push(Edge { target: label, moves, origin: None, is_taken: false.into() });
        Ok(self.function.edges.len() as u32 - 1)
    }

    /// Emits a parallel copy of `values` to `targets`, with no jump.
    pub(super) fn assign(&mut self, targets: &[FrameSlot], values: &[FrameSlot]) -> Result<()> {
        self.sequentialise(targets, values)?.into_iter().for_each(|step| self.emit(Action::Move(step)));
        Ok(())
    }

    /// Orders a parallel copy into moves. A source that an earlier move would overwrite is first saved in a
    /// temporary.
    fn sequentialise(&mut self, targets: &[FrameSlot], values: &[FrameSlot]) -> Result<Vec<Move>> {
        let mut saves = Vec::new();
        let mut moves = Vec::new();
        let mut overwritten = FxHashSet::default();
        for (&target, &value) in targets.iter().zip(values).filter(|(to, from)| to != from && to.bits > 0) {
            let mut source = value;
            if overwritten.contains(&value.register) {
                source = match self.spares.get(&value.register) {
                    Some(&spare) => spare,
                    None => self.fresh(value.bits)?,
                };
                self.spares.insert(value.register, source);
                saves.push(Move::new(source, value));
            }
            overwritten.insert(target.register);
            moves.push(Move::new(target, source));
        }
        saves.append(&mut moves);
        Ok(saves)
    }

    pub(super) fn entry(&self, region: Region) -> Result<Block> {
        self.body.entry(region).ok_or_else(|| Stop::unsupported("an empty region"))
    }

    /// Makes a label that is not yet bound.
    pub(super) fn label(&mut self) -> u32 {
        self.labels.push(0);
        self.labels.len() as u32 - 1
    }

    /// Makes the label stand for the next instruction to be emitted.
    pub(super) fn bind(&mut self, label: u32) {
        self.labels[label as usize] = self.function.code.len() as u32;
    }
}

/// The label of a block. The first labels are reserved for the blocks.
pub fn label_of(block: Block) -> u32 {
    block.index() as u32
}
