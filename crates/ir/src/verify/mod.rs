//! The verifier. One walk over each body checks every op against its row in the op table (`row`), the way that
//! every block ends and what its edges carry (`blocks`), and that every use is dominated by its definition
//! (`dominance`). The other files hold the rules that a row cannot state by itself.
//!
//! The verifier goes on after an error, but reports at most one broken rule for each op. Where an op came from
//! never matters to a rule: only [`verify_input`] exempts anything, and only what the reader has marked.

pub(crate) mod arith;
mod blocks;
mod check;
mod dominance;
pub(crate) mod func;
pub(crate) mod llvm;
mod memo;
pub(crate) mod memref;
mod row;
pub(crate) mod scf;
pub(crate) mod symbols;
pub(crate) mod views;

pub use check::{Check, CheckResult};

use crate::analysis::Symbols;
use crate::{Body, BodyId, Diagnostic, Meaning, Module, Op, Step, Unresolved, Walk};
use dominance::Dominance;
use memo::{OpKey, ValidKeys};

/// Past this many errors nobody is reading, and explaining each would cost more than linear time.
pub const MAX_ERRORS: usize = 100;

/// Checks a module, and exempts nothing. The driver calls this after each pass.
pub fn verify(module: &Module) -> Verification {
    verify_bodies(module, &Vec::from_iter(module.bodies.keys()))
}

/// Checks some bodies of a module, after a rewrite that has changed no other.
pub fn verify_bodies(module: &Module, bodies: &[BodyId]) -> Verification {
    verify_except(module, bodies, &Unresolved::default())
}

/// Checks a module that has just been read. The names that the reader could not resolve get no second error.
pub fn verify_input(module: &Module) -> Verification {
    verify_except(module, &Vec::from_iter(module.bodies.keys()), &module.unresolved)
}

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

fn verify_except(module: &Module, bodies: &[BodyId], exempt: &Unresolved) -> Verification {
    let symbols = Symbols::new(module);
    let verify_one = |batch: &mut Batch, &id: &BodyId| {
        if batch.error_count >= MAX_ERRORS {
            return Verification::default();
        }
        let verifier = BodyVerifier {
            module,
            symbols: &symbols,
            exempt,
            id,
            valid_keys: &mut batch.valid_keys,
            found: Verification::default(),
        };
        let found = verifier.run();
        batch.error_count += found.errors.len();
        found
    };
    let mut verification = Verification::default();
    // A batch skips a body only after earlier bodies have given enough errors to end this loop. The result is
    // therefore the same however the bodies were shared among threads.
    for found in module.map_in_parallel(bodies, verify_one) {
        if verification.errors.len() >= MAX_ERRORS {
            break;
        }
        verification.errors.extend(found.errors);
        verification.checked += found.checked;
    }
    verification.errors.sort_by_key(|error| error.span);
    verification.errors.truncate(MAX_ERRORS);
    verification
}

/// The state that one thread keeps while it verifies consecutive bodies.
#[derive(Default)]
struct Batch {
    /// The keys of recent ops that broke no rule.
    valid_keys: ValidKeys,
    error_count: usize,
}

struct BodyVerifier<'a> {
    module: &'a Module,
    symbols: &'a Symbols,
    exempt: &'a Unresolved,
    id: BodyId,
    valid_keys: &'a mut ValidKeys,
    found: Verification,
}

impl<'a> BodyVerifier<'a> {
    fn run(mut self) -> Verification {
        let body = &self.module.bodies[self.id];
        // The user wrote neither the region nor the block that stand for the file, so they are not counted.
        let is_file = self.id == Module::FILE;
        if body.op_count() == 0 && body.block_count() == 0 {
            self.found.checked.regions += usize::from(!is_file);
            return self.found;
        }
        let mut dominance = Dominance::new(self.module, self.id, self.exempt);
        let mut walk = Walk::new(Body::ROOT);
        while self.found.errors.len() < MAX_ERRORS
            && let Some(step) = walk.next(body)
        {
            match step {
                Step::EnterRegion(region) => {
                    self.found.checked.regions += usize::from(!is_file || region != Body::ROOT);
                    dominance.enter_region(region);
                }
                Step::Block(block) => {
                    self.found.checked.blocks +=
                        usize::from(!is_file || body.region_of(block) != Some(Body::ROOT));
                    if body.first_op(block).is_none() {
                        self.report(blocks::ending(self.module, self.id, block));
                    }
                    dominance.enter_block(block);
                }
                Step::Op(op) => {
                    let is_flat = body.edges(op).is_empty() && body.regions(op).is_empty();
                    self.check_rules(body, op, is_flat);
                    if let (None, Some(block)) = (body.next(op), body.block_of(op)) {
                        self.report(blocks::ending(self.module, self.id, block));
                    }
                    self.found.checked.ops += 1;
                    self.found.checked.uses += dominance.visit(op, is_flat, &mut self.found.errors);
                }
                Step::LeaveRegion(region) => dominance.leave_region(region),
                Step::LeaveOp(_) => {}
            }
        }
        self.found
    }

    /// Checks an op's own rules, but for those that an earlier op with the same key has been seen to obey.
    /// A flat op has neither regions nor edges.
    #[inline(always)]
    fn check_rules(&mut self, body: &'a Body, op: Op, is_flat: bool) {
        let view = body.view(&self.module.context, op);
        let check = Check { module: self.module, symbols: self.symbols, body: self.id, op: view };
        let key = OpKey::of(view);
        let is_key_valid = key.is_some_and(|key| self.valid_keys.contains(&key));
        if is_key_valid && is_flat && view.meaning().is_self_contained() && !body.is_inline(op) {
            debug_assert_eq!(self.all_rules(&check), Ok(()), "the memo hides an error");
        } else if is_key_valid {
            self.count(&check);
            let result = self.rules_beyond_key(&check);
            debug_assert_eq!(self.all_rules(&check), result, "the memo changes a verdict");
            self.report(result);
        } else {
            self.count(&check);
            let result = self.all_rules(&check);
            if let (Ok(()), Some(key)) = (&result, key) {
                self.valid_keys.insert(key);
            }
            self.report(result);
        }
    }

    #[inline(never)]
    fn all_rules(&self, check: &Check) -> CheckResult {
        row::rules_of_key(check)?;
        self.rules_beyond_key(check)
    }

    #[inline(never)]
    fn rules_beyond_key(&self, check: &Check) -> CheckResult {
        row::other_rules(check)?;
        blocks::position_and_edges(check, self.exempt)
    }

    /// Counts the op's edges, and the op itself if it is a call or a symbol. A self-contained op is neither.
    fn count(&mut self, check: &Check) {
        let op = check.op;
        let checked = &mut self.found.checked;
        checked.edges += op.body.edges(op.op).len();
        checked.calls += usize::from(matches!(op.meaning(), Meaning::Call | Meaning::Invoke));
        checked.symbols += usize::from(matches!(op.meaning(), Meaning::Function | Meaning::Global));
    }

    #[inline]
    fn report(&mut self, result: CheckResult) {
        if let Err(error) = result {
            self.found.errors.push(*error);
        }
    }
}
