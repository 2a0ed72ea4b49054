//! The words for leaving SSA: the parallel copies on each edge, and what is left of them in the assembly.

use phiground_ir::{Body, Edge, Value, plural};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Narrator;
use crate::Highlights;

impl Narrator<'_> {
    pub(super) fn introduce_copies(&self) -> String {
        let body = self.body();
        let merge = self.merge_noun();
        if body.blocks(Body::ROOT)[1..].iter().any(|&block| !body.arguments(block).is_empty()) {
            format!(
                "No machine has a {merge}. To leave SSA form, each becomes a copy on every edge into its block, and the \
                 copies on one edge happen all at once."
            )
        } else if self.graph().is_structured() {
            "Results and iter_args are phis in another form. Lower the regions to blocks to see that, and to see the \
             copies that they become."
                .into()
        } else {
            format!("With no {merge}, leaving SSA form takes no copies.")
        }
    }

    pub(super) fn copy(&mut self, from: u32, edge: Edge) -> String {
        let graph = self.graph();
        let body = self.body();
        let to = body.block_index(body.target(edge));
        self.highlights = Highlights { focus: Some(from), related: vec![to], edges: vec![(from, to)] };
        self.details = self.copy_lines(edge);
        let count = match self.details.len() {
            1 => "1 copy".into(),
            count => format!("{count} copies"),
        };
        let mut text =
            format!("The edge from {} to {} has {count}.", graph.quote_node(from), graph.quote_node(to));
        text += match Hazard::among(copies(body, edge)) {
            Hazard::None => "",
            Hazard::Order => " One reads what another writes, so their order matters.",
            Hazard::Cycle => " They swap values, which no order of plain copies can do without a temporary.",
        };
        if graph.cfg.successors[from].len() > 1 && graph.cfg.predecessors[to].len() > 1 {
            text += " The edge is critical: neither end is a safe place for a copy, so it gets a block of its own.";
        }
        match self.moves(edge) {
            None => {}
            Some([]) => {
                text +=
                    " The assembly needs no move: the register allocator put both sides in the same place."
            }
            Some(moves) => {
                text += &format!(" The assembly has {} for it.", plural(moves.len(), "instruction"));
                self.details.extend_from_slice(moves);
            }
        }
        text
    }
}

impl<'a> Narrator<'a> {
    pub fn copy_lines(&self, edge: Edge) -> Vec<String> {
        let line = |copy: ValueCopy| format!("{} ← {}", self.value_text(copy.to), self.value_text(copy.from));
        copies(self.body(), edge).map(line).collect()
    }

    /// The instructions of an edge, unless the back end refuses the function. The first call compiles the function.
    pub fn moves(&self, edge: Edge) -> Option<&'a [String]> {
        let moves = self.lesson.moves.get_or_init(|| {
            let mut module = self.view.module.clone();
            phiground_passes::flatten_functions(&mut module);
            phiground_passes::legalise(&mut module, &mut phiground_x86::Budget::default());
            phiground_x86::edge_moves(&module, self.analysis.id, &phiground_x86::Options::default())
        });
        moves.as_ref().map(|moves| moves.of(edge))
    }
}

struct ValueCopy {
    to: Value,
    from: Value,
}

fn copies(body: &Body, edge: Edge) -> impl Iterator<Item = ValueCopy> {
    let pairs = body.arguments(body.target(edge)).iter().zip(body.edge_arguments(edge));
    pairs.map(|(&to, &from)| ValueCopy { to, from })
}

/// What stands in the way of doing parallel copies one after another.
#[derive(Debug, PartialEq)]
enum Hazard {
    None,
    /// A copy reads what another writes, so only some orders are right.
    Order,
    /// The copies form a cycle, so no order is right.
    Cycle,
}

impl Hazard {
    fn among(copies: impl Iterator<Item = ValueCopy>) -> Self {
        let sources: FxHashMap<Value, Value> =
            copies.filter(|copy| copy.to != copy.from).map(|copy| (copy.to, copy.from)).collect();
        if !sources.values().any(|from| sources.contains_key(from)) {
            return Self::None;
        }
        // Each value has one source, so following sources either ends, or meets an earlier chain, or meets itself.
        let mut seen = FxHashSet::default();
        for &start in sources.keys() {
            let mut chain = Vec::new();
            let mut next = Some(start);
            while let Some(value) = next
                && seen.insert(value)
            {
                chain.push(value);
                next = sources.get(&value).copied();
            }
            if next.is_some_and(|value| chain.contains(&value)) {
                return Self::Cycle;
            }
        }
        Self::Order
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_cycle_of_copies_needs_a_temporary() {
        let hazard = |pairs: &[(u32, u32)]| {
            Hazard::among(
                pairs
                    .iter()
                    .map(|&(to, from)| ValueCopy { to: Value::from_u32(to), from: Value::from_u32(from) }),
            )
        };
        assert_eq!(hazard(&[(0, 0), (1, 0), (2, 9)]), Hazard::None);
        assert_eq!(hazard(&[(0, 1), (1, 2), (3, 1)]), Hazard::Order);
        assert_eq!(hazard(&[(3, 0), (0, 1), (1, 2), (2, 0)]), Hazard::Cycle);
    }
}
