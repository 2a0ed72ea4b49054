//! `convert-scf-to-cf`: structured control flow becomes blocks and branches.
//!
//! Parallel loops first become nests of `scf.for`. Then each block is cut at its structured ops, from the
//! last to the first so that no op moves twice, and the blocks of their regions go in between. A loop or
//! a scope that held an alloca leaves a `StackSave` and a `StackRestore`, which release the slot as it did.

mod blocks;
mod parallel;

use cranelift_entity::SecondaryMap;
use phiground_ir::dialects::scf;
use phiground_ir::{Body, BodyId, Builder, Context, Label, Meaning, Module, Op, Region};

use crate::{Log, driver};

pub(crate) fn run(module: &mut Module, log: &mut Log) {
    driver::for_each_body(module, log, |(): &mut (), unit| {
        let lowered = Lowering::new(unit.context, unit.body, Scopes::Kept).run(unit.owner);
        unit.log.count("structured ops lowered", lowered);
    });
}

/// Turns the body of a function into one flat graph of blocks, for a back end.
///
/// Unlike the pass, flattening also dissolves `memref.alloca_scope`. The only regions left
/// are those of unknown ops, and of an `scf.forall` on tensors.
pub fn flatten(context: &mut Context, body: &mut Body) {
    Lowering::new(context, body, Scopes::Dissolved).run(Meaning::Function);
}

/// Applies [`flatten`] to each function of a module. Returns the bodies that it changed.
pub fn flatten_functions(module: &mut Module) -> Vec<BodyId> {
    let mut functions = Vec::from_iter(module.functions().map(|(_, body)| body));
    functions.retain(|&id| {
        let mut lowering = Lowering::new(&mut module.context, &mut module.bodies[id], Scopes::Dissolved);
        lowering.run(Meaning::Function) > 0
    });
    functions
}

/// What becomes of `memref.alloca_scope`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scopes {
    Kept,
    Dissolved,
}

struct Lowering<'a> {
    context: &'a mut Context,
    body: &'a mut Body,
    scopes: Scopes,
    /// For each op to lower, its position among such ops in the text, from 1. The labels of the op's blocks end in
    /// that number.
    ordinals: SecondaryMap<Op, u32>,
    /// Whether an op has an alloca inside that no inner scope frees.
    holds_alloca: SecondaryMap<Op, bool>,
}

impl<'a> Lowering<'a> {
    fn new(context: &'a mut Context, body: &'a mut Body, scopes: Scopes) -> Self {
        Self { context, body, scopes, ordinals: SecondaryMap::new(), holds_alloca: SecondaryMap::new() }
    }

    /// Returns the number of ops lowered. `owner` is what has the body: only a function may have many blocks.
    fn run(&mut self, owner: Meaning) -> usize {
        if self.body.region_count() == 1 {
            return 0;
        }
        for op in self.ops_with_regions() {
            parallel::run_in_order(op, self.context, self.body);
        }
        // An op's *host* is the region that will take its blocks.
        let mut hosts = Vec::new();
        let mut lowered = 0;
        for op in self.ops_with_regions() {
            if let Some(host) = self.host_of(op, owner) {
                lowered += 1;
                self.ordinals[op] = lowered;
                hosts.push(host);
            }
        }
        self.find_holders_of_allocas();
        hosts.sort_unstable();
        hosts.dedup();
        for host in hosts {
            // The region of an op that is itself lowered is flattened along with the region around that op.
            if self.body.region_owner(host).is_none_or(|owner| self.ordinals[owner] == 0) {
                self.flatten_region(host);
            }
        }
        self.body.resolve_aliases();
        lowered as usize
    }

    fn ops_with_regions(&self) -> Vec<Op> {
        self.body.nested_ops(Body::ROOT).filter(|&op| !self.body.regions(op).is_empty()).collect()
    }

    /// Marks the ops around each alloca, out to the scope that frees it.
    fn find_holders_of_allocas(&mut self) {
        let body = &*self.body;
        for alloca in body.nested_ops(Body::ROOT).filter(|&op| body.meaning(op) == Meaning::Alloca) {
            // A loop does not release an `llvm.alloca`.
            let is_memref = self.context[body.type_of(body.result(alloca))].as_memref().is_some();
            for holder in std::iter::successors(body.parent(alloca), |&op| body.parent(op)) {
                let meaning = body.meaning(holder);
                if !is_memref && meaning == Meaning::For {
                    continue;
                }
                let is_known = std::mem::replace(&mut self.holds_alloca[holder], true);
                if is_known || meaning.is_allocation_scope() {
                    break;
                }
            }
        }
    }

    /// The region that takes the blocks of `op`, if it is to be lowered. Where its own region can have one
    /// block only, an `scf.execute_region` holds them.
    fn host_of(&mut self, op: Op, body_owner: Meaning) -> Option<Region> {
        use Meaning::{AllocaScope, Execute, For, If, IndexSwitch, While};
        let region = self.body.region_of(self.body.block_of(op)?)?;
        let takes_blocks = self.body.blocks(region).len() > 1
            || self.body.region_owner(region).map_or(body_owner == Meaning::Function, |owner| {
                self.ordinals[owner] != 0 || self.body.meaning(owner) == Execute
            });
        match self.body.meaning(op) {
            Execute => takes_blocks.then_some(region),
            AllocaScope if self.scopes == Scopes::Kept => None,
            If | For | While | IndexSwitch | AllocaScope if takes_blocks => Some(region),
            If | For | While | IndexSwitch | AllocaScope => Some(self.wrap(op)),
            _ => None,
        }
    }

    /// Puts `op` in an `scf.execute_region` of its own, which takes over its results.
    fn wrap(&mut self, op: Op) -> Region {
        let wrapper = Builder::before(op, self.context, self.body).op(&scf::EXECUTE_REGION, &[], &[]);
        let body = &mut *self.body;
        let span = body.span(op);
        let results = body.results(op).to_vec();
        let region = body.add_region(wrapper);
        let block = body.create_block(Label::None, span);
        let exit = body.create_op(&scf::YIELD, &[], &[], span);
        body.set_results(op, &[]);
        for result in results {
            body.attach_result(wrapper, result);
            let inner = body.add_result(op, body.type_of(result));
            body.add_operand(exit, inner);
        }
        body.remove(op);
        body.append_block(region, block);
        body.append(block, op);
        body.append(block, exit);
        region
    }
}
