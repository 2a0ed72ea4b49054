//! Labels and edges. An edge passes its block arguments by a parallel copy.

use cranelift_entity::EntityRef;
use phiground_ir::{self as ir, Block, Region};
use rustc_hash::FxHashSet;

use super::Translator;
use crate::code::{Action, Edge, FrameSlot, Move};
use crate::stop::{Result, Stop};

impl Translator<'_> {
    pub(super) fn branch(&mut self, condition: FrameSlot, labels: [u32; 2]) -> Result<()> {
        let edges = [self.edge(labels[0], &[], &[])?, self.edge(labels[1], &[], &[])?];
        self.emit(Action::Branch { condition: condition.register, edges });
        Ok(())
    }

    pub(super) fn translate_edge(&mut self, edge: ir::Edge) -> Result<u32> {
        let values = self.slots(self.body.edge_arguments(edge))?;
        let index = self.edge_to(self.body.target(edge), &values)?;
        self.function.edges[index as usize].origin = Some(edge);
        Ok(index)
    }

    pub(super) fn edge_into(&mut self, region: Region, values: &[FrameSlot]) -> Result<u32> {
        self.edge_to(self.entry(region)?, values)
    }

    fn edge_to(&mut self, block: Block, values: &[FrameSlot]) -> Result<u32> {
        let arguments = self.slots(self.body.arguments(block))?;
        self.edge(label_of(block), &arguments, values)
    }

    pub(super) fn edge(&mut self, label: u32, targets: &[FrameSlot], values: &[FrameSlot]) -> Result<u32> {
        let start = self.function.moves.len() as u32;
        let moves = self.sequentialise(targets, values)?;
        self.function.moves.extend(moves);
        let moves = start..self.function.moves.len() as u32;
        self.function.edges.push(Edge { target: label, moves, origin: None, is_taken: false.into() });
        Ok(self.function.edges.len() as u32 - 1)
    }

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

    pub(super) fn label(&mut self) -> u32 {
        self.labels.push(0);
        self.labels.len() as u32 - 1
    }

    pub(super) fn bind(&mut self, label: u32) {
        self.labels[label as usize] = self.function.code.len() as u32;
    }
}

pub fn label_of(block: Block) -> u32 {
    block.index() as u32
}
