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
pub(crate) mod symbols;
pub(crate) mod views;

pub use check::{Check, CheckResult};

use crate::analysis::Symbols;
use crate::{Body, BodyId, Diagnostic, Meaning, Module, OpKey, OpMemo, OpRef, Step, Walk};
use dominance::Dominance;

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
    let verify_one = |scratch: &mut Scratch, &body: &BodyId| {
        let mut part = Verification::default();
        if scratch.errors < MAX_ERRORS {
            verify_body(module, &symbols, body, scratch, &mut part);
            scratch.errors += part.errors.len();
        }
        part
    };
    let mut verification = Verification::default();
    // A body that was left out comes after this stops, so the threads have no bearing on the outcome.
    for part in module.map_in_parallel(&bodies, verify_one) {
        if verification.errors.len() >= MAX_ERRORS {
            break;
        }
        verification.errors.extend(part.errors);
        verification.checked += part.checked;
    }
    verification.errors.sort_by_key(|error| error.span);
    verification.errors.truncate(MAX_ERRORS);
    verification
}

/// What a run of bodies shares.
#[derive(Default)]
struct Scratch {
    passed: OpMemo<()>,
    errors: usize,
}

fn verify_body(
    module: &Module,
    symbols: &Symbols,
    id: BodyId,
    Scratch { passed, .. }: &mut Scratch,
    verification: &mut Verification,
) {
    let Verification { errors, checked } = verification;
    let body = &module.bodies[id];
    if body.op_count() == 0 && body.block_count() == 0 {
        checked.regions += usize::from(id != Module::FILE);
        return;
    }
    let mut dominance = Dominance::new(module, id);
    let mut walk = Walk::new(Body::ROOT);
    while let Some(step) = walk.next(body).filter(|_| errors.len() < MAX_ERRORS) {
        match step {
            Step::EnterRegion(region) => {
                checked.regions += usize::from(id != Module::FILE || region != Body::ROOT);
                dominance.enter(region);
            }
            Step::Block(block) => {
                checked.blocks +=
                    usize::from(id != Module::FILE || body.region_of(block) != Some(Body::ROOT));
                if body.first_op(block).is_none() {
                    errors.extend(blocks::ending(module, id, block).err().map(|error| *error));
                }
                dominance.start(block);
            }
            Step::Op(first) => {
                let check = |op| Check { module, symbols, body: id, op: body.view(&module.context, op) };
                let is_sound = |view: OpRef, is_known: bool| {
                    let is_sound = is_known && view.meaning().is_self_contained();
                    debug_assert!(
                        !is_sound || verify_op(&check(view.op), false, &mut Checked::default()).is_ok()
                    );
                    is_sound
                };
                let is_known = |shape: Option<OpKey>| shape.is_some_and(|shape| passed.get(&shape).is_some());
                let op = dominance.stride(first, checked, |view| is_sound(view, is_known(OpKey::of(view))));
                walk.jump_to(op);
                let view = body.view(&module.context, op);
                let (shape, is_flat) =
                    (OpKey::of(view), body.edges(op).is_empty() && body.regions(op).is_empty());
                let is_known = is_known(shape);
                if !(is_flat && is_sound(view, is_known)) {
                    match verify_op(&check(op), is_known, checked) {
                        Ok(()) if let (Some(shape), false) = (shape, is_known) => {
                            _ = passed.insert(shape, ())
                        }
                        Ok(()) => {}
                        Err(error) => errors.push(*error),
                    }
                }
                if let (None, Some(block)) = (body.next(op), body.block_of(op)) {
                    errors.extend(blocks::ending(module, id, block).err().map(|error| *error));
                }
                checked.ops += 1;
                checked.uses += dominance.visit(op, is_flat, errors);
            }
            Step::LeaveRegion(region) => dominance.leave(region),
            Step::LeaveOp(_) => {}
        }
    }
}

/// Where an op of the same shape has passed, the ports and properties are known to fit the row.
#[inline(never)]
fn verify_op(check: &Check, shape_has_passed: bool, checked: &mut Checked) -> CheckResult {
    let op = check.op;
    checked.edges += op.body.edges(op.op).len();
    checked.calls += usize::from(matches!(op.meaning(), Meaning::Call | Meaning::Invoke));
    checked.symbols += usize::from(matches!(op.meaning(), Meaning::Function | Meaning::Global));
    row::conforms(check, shape_has_passed).and_then(|()| blocks::position_and_edges(check))
}
