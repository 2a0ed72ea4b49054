//! Printing a large module on several threads. Each printer goes through the whole of it, but steps over the
//! functions and globals of the others.

use phiground_ir::{BodyId, Meaning, Module, OpRef};

use crate::output::Output;

/// The text from the op that has one body up to the op that has another. `None` stands for that end of the file.
#[derive(Clone, Copy)]
pub struct Share {
    first: Option<BodyId>,
    end: Option<BodyId>,
}

/// Where an op stands to a share.
#[derive(PartialEq)]
pub enum Place {
    Before,
    Within,
    After,
}

impl Share {
    /// Shares with about as many ops each. A source map is made in one go.
    pub fn all(module: &Module, source_map: bool) -> Vec<Self> {
        let count = if source_map || !is_in_order(module) { 1 } else { module.threads() };
        let total: usize = module.bodies.values().map(|body| body.op_count()).sum();
        let (mut shares, mut so_far) = (vec![Self { first: None, end: None }], 0);
        for (id, body) in &module.bodies {
            let is_due = so_far + body.op_count() / 2 >= total * shares.len() / count && shares.len() < count;
            if is_due && module.owner(id).is_some_and(is_printed_definition) && is_outermost(module, id) {
                let last = shares.len() - 1;
                shares[last].end = Some(id);
                shares.push(Self { first: Some(id), end: None });
            }
            so_far += body.op_count();
        }
        shares
    }

    /// To be asked before each op that may have a body. At the share's first op, it drops what was printed so far.
    #[inline]
    pub fn meet(self, op: OpRef, out: &mut Output) -> Place {
        match op.body.inner(op.op).filter(|_| is_definition(op)) {
            None => Place::Within,
            id if id == self.end => Place::After,
            id if id < self.first => Place::Before,
            id => {
                if id == self.first {
                    out.text.clear();
                }
                Place::Within
            }
        }
    }
}

/// Whether the outermost definitions are sure to be printed in the order of their ids. An op with regions among
/// them may print those in another order than it read them in.
fn is_in_order(module: &Module) -> bool {
    module
        .bodies
        .iter()
        .all(|(id, body)| body.region_count() == 1 || module.owner(id).is_some_and(is_definition))
}

fn is_printed_definition(op: OpRef) -> bool {
    is_definition(op) && op.body.block_of(op.op).is_some()
}

fn is_definition(op: OpRef) -> bool {
    op.meaning() != Meaning::Module
}

/// Whether only modules are around the body's op.
fn is_outermost(module: &Module, id: BodyId) -> bool {
    let outer = |id: &BodyId| module.bodies[*id].owner.map(|owner| owner.0);
    std::iter::successors(outer(&id), outer)
        .filter_map(|id| module.owner(id))
        .all(|op| !is_definition(op) && op.body.block_of(op.op).is_some())
}
