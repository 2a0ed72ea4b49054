//! Natural loops. A cycle with several entries is none, and is left alone.

use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use phiground_ir::analysis::{Cfg, DominatorTree};

use crate::machine::Block;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Loop(u32);
entity_impl!(Loop, "loop");

pub struct LoopData {
    pub header: Block,
    /// The last block that every way into the loop goes through.
    pub preheader: Block,
    pub parent: Option<Loop>,
    pub depth: u32,
}

#[derive(Default)]
pub struct Loops {
    /// Each comes before those around it.
    pub all: PrimaryMap<Loop, LoopData>,
    pub innermost: SecondaryMap<Block, Option<Loop>>,
}

impl Loops {
    pub fn new(cfg: &Cfg) -> Self {
        let dominators = DominatorTree::new(cfg);
        let mut loops = Self::default();
        // For each loop, one that is around it or is itself. Following them leads to the outermost so far.
        let mut around = PrimaryMap::<Loop, Loop>::new();
        let mut pending = Vec::new();
        for &header in dominators.preorder().iter().rev() {
            pending
                .extend(cfg.predecessors[header].iter().filter(|&&from| dominators.dominates(header, from)));
            let Some(preheader) = dominators.idom(header).filter(|_| !pending.is_empty()) else { continue };
            let header = Block::from_u32(header);
            let preheader = Block::from_u32(preheader);
            let current = loops.all.push(LoopData { header, preheader, parent: None, depth: 1 });
            around.push(current);
            loops.innermost[header] = Some(current);
            while let Some(node) = pending.pop() {
                let entry = match loops.innermost[Block::from_u32(node)].map(|it| outermost(&mut around, it))
                {
                    Some(inner) if inner == current => continue,
                    Some(inner) => {
                        (loops.all[inner].parent, around[inner]) = (Some(current), current);
                        loops.all[inner].header.as_u32()
                    }
                    None => {
                        loops.innermost[Block::from_u32(node)] = Some(current);
                        node
                    }
                };
                pending.extend(&cfg.predecessors[entry]);
            }
        }
        for inner in loops.all.keys().rev() {
            loops.all[inner].depth += loops.all[inner].parent.map_or(0, |parent| loops.all[parent].depth);
        }
        loops
    }

    /// The loop and those around it, from the inside out.
    pub fn around(&self, innermost: Option<Loop>) -> impl Iterator<Item = Loop> {
        std::iter::successors(innermost, |&inner| self.all[inner].parent)
    }

    pub fn depth(&self, block: Block) -> u32 {
        self.innermost[block].map_or(0, |innermost| self.all[innermost].depth)
    }
}

fn outermost(around: &mut PrimaryMap<Loop, Loop>, mut inner: Loop) -> Loop {
    while around[inner] != inner {
        around[inner] = around[around[inner]];
        inner = around[inner];
    }
    inner
}
