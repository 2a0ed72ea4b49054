//! The verifier. One walk checks each op against its row, each block's ending and edges, and the dominance
//! of each use. It goes on after an error, but gives at most one for an op's own rules.
//!
//! A value that is not defined at all is the reader's to report, and so is one used across an isolated op:
//! a body cannot even express that.

pub(crate) mod arith;
mod blocks;
mod check;
mod dominance;
pub(crate) mod func;
pub(crate) mod llvm;
pub(crate) mod memref;
mod row;
pub(crate) mod scf;
mod shapes;
pub(crate) mod symbols;
pub(crate) mod views;

pub use check::{Check, Outcome};

use crate::analysis::Symbols;
use crate::{Body, BodyId, Diagnostic, Meaning, Module, Step};
use dominance::Dominance;
use shapes::Shapes;

/// Past this many errors nobody is reading, and explaining each would cost more than linear time.
pub const MAX_ERRORS: usize = 100;

#[derive(Debug, Default)]
pub struct Verification {
    pub errors: Vec<Diagnostic>,
    pub checked: Checked,
}

/// How many of each thing the verifier looked at.
#[derive(Clone, Copy, Debug, Default)]
pub struct Checked {
    pub ops: usize,
    pub uses: usize,
    pub blocks: usize,
    pub edges: usize,
    pub regions: usize,
    pub calls: usize,
    pub symbols: usize,
}

impl std::ops::AddAssign for Checked {
    fn add_assign(&mut self, more: Self) {
        self.ops += more.ops;
        self.uses += more.uses;
        self.blocks += more.blocks;
        self.edges += more.edges;
        self.regions += more.regions;
        self.calls += more.calls;
        self.symbols += more.symbols;
    }
}

pub fn verify(module: &Module) -> Verification {
    let symbols = Symbols::new(module);
    let bodies: Vec<BodyId> = module.bodies.keys().collect();
    let verify_one = |shapes: &mut Shapes, &body: &BodyId| {
        let mut part = Verification::default();
        verify_body(module, &symbols, body, shapes, &mut part);
        part
    };
    let mut verification = Verification::default();
    // In batches, so that the limit on errors ends the work early, and at the same place in every run.
    for batch in bodies.chunks(512) {
        for part in module.map_in_parallel(batch, verify_one) {
            verification.errors.extend(part.errors);
            verification.checked += part.checked;
        }
        if verification.errors.len() >= MAX_ERRORS {
            break;
        }
    }
    verification.errors.sort_by_key(|error| error.span);
    verification.errors.truncate(MAX_ERRORS);
    verification
}

fn verify_body(
    module: &Module,
    symbols: &Symbols,
    id: BodyId,
    shapes: &mut Shapes,
    verification: &mut Verification,
) {
    let Verification { errors, checked } = verification;
    let body = &module.bodies[id];
    let mut dominance = Dominance::new(module, id);
    for step in body.walk(Body::ROOT) {
        if errors.len() >= MAX_ERRORS {
            return;
        }
        match step {
            Step::EnterRegion(region) => {
                checked.regions += usize::from(id != Module::FILE || region != Body::ROOT);
                dominance.enter(region);
            }
            Step::Block(block) => {
                checked.blocks +=
                    usize::from(id != Module::FILE || body.region_of(block) != Some(Body::ROOT));
                errors.extend(blocks::ending(module, id, block).err().map(|error| *error));
            }
            Step::Op(op) => {
                let check = Check { module, symbols, body: id, op: module.view(id, op) };
                checked.ops += 1;
                checked.edges += body.edges(op).len();
                checked.calls += usize::from(matches!(body.meaning(op), Meaning::Call | Meaning::Invoke));
                checked.symbols +=
                    usize::from(matches!(body.meaning(op), Meaning::Function | Meaning::Global));
                if let Err(error) =
                    row::conforms(&check, shapes).and_then(|()| blocks::position_and_edges(&check))
                {
                    errors.push(*error);
                }
                checked.uses += dominance.visit(op, errors);
            }
            Step::LeaveRegion(region) => dominance.leave(region),
            Step::LeaveOp(_) => {}
        }
    }
}
