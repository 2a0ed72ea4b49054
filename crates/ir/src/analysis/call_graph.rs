//! Which functions call which.
//!
//! Only direct calls count. The strongly connected components are found by Kosaraju's two searches.

use cranelift_entity::{EntitySet, SecondaryMap};

use super::{Cfg, Symbols};
use crate::{Body, BodyId, Module, OpRef};

/// The graph of a module's direct calls. Its nodes are the bodies.
pub struct CallGraph {
    /// Node 0 is the file, which has an edge to every body so that one search finds them all.
    graph: Cfg,
    bottom_up: Vec<BodyId>,
    recursive: EntitySet<BodyId>,
    call_counts: SecondaryMap<BodyId, u32>,
    called_by_file: Vec<BodyId>,
}

impl CallGraph {
    pub fn new(module: &Module, symbols: &Symbols) -> Self {
        let mut edges: Vec<(u32, u32)> = module.bodies.keys().skip(1).map(|id| (0, id.as_u32())).collect();
        let mut call_counts = SecondaryMap::new();
        let mut called_by_file = Vec::new();
        for (caller, body) in &module.bodies {
            for op in body.nested_ops(Body::ROOT) {
                let Some(callee) = symbols.callee(module, caller, module.view(caller, op)) else { continue };
                call_counts[callee] += 1;
                edges.push((caller.as_u32(), callee.as_u32()));
                called_by_file.extend((caller == Module::FILE).then_some(callee));
            }
        }
        let graph = Cfg::from_edges(module.bodies.len(), edges);
        let mut bottom_up = Vec::with_capacity(module.bodies.len());
        let mut recursive = EntitySet::new();
        // A search against the edges, started in reverse postorder, finds one component at a time, callers first.
        let mut leaders = vec![None; module.bodies.len()];
        for leader in graph.reverse_postorder() {
            let mut worklist = vec![leader];
            while let Some(node) = worklist.pop() {
                if leaders[node as usize].is_none() {
                    leaders[node as usize] = Some(leader);
                    bottom_up.push(BodyId::from_u32(node));
                    let callers = &graph.predecessors[node];
                    if callers
                        .iter()
                        .any(|&caller| leaders[caller as usize].is_none_or(|other| other == leader))
                    {
                        recursive.insert(BodyId::from_u32(node));
                    }
                    worklist.extend(callers);
                }
            }
        }
        bottom_up.reverse();
        Self { graph, bottom_up, recursive, call_counts, called_by_file }
    }

    /// Every body, each after those that it calls unless they call it in turn.
    pub fn bottom_up(&self) -> &[BodyId] {
        &self.bottom_up
    }

    /// Whether a chain of calls leads from the function back to itself.
    pub fn is_recursive(&self, function: BodyId) -> bool {
        self.recursive.contains(function)
    }

    /// The number of ops that call the function.
    pub fn call_count(&self, function: BodyId) -> u32 {
        self.call_counts[function]
    }

    /// The given bodies, and all that they or the file's own ops may come to call.
    pub fn reachable_from(&self, roots: impl Iterator<Item = BodyId>) -> EntitySet<BodyId> {
        let mut reached = EntitySet::new();
        let mut worklist: Vec<BodyId> = roots.chain(self.called_by_file.iter().copied()).collect();
        while let Some(id) = worklist.pop() {
            if id != Module::FILE && reached.insert(id) {
                worklist.extend(self.graph.successors[id.as_u32()].iter().copied().map(BodyId::from_u32));
            }
        }
        reached
    }
}

impl Symbols {
    /// The body of the function that an op of the body `from` calls directly. A declaration's body has no blocks.
    pub fn callee(&self, module: &Module, from: BodyId, call: OpRef) -> Option<BodyId> {
        let (table, function) = self.resolve(from, call.callee()?)?;
        let holder = &module.bodies[table];
        if holder.meaning(function) == crate::Meaning::Function { holder.inner(function) } else { None }
    }
}
