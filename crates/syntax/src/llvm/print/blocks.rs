//! Printing blocks, with phis for their arguments.
//!
//! Two edges from one block can pass different arguments, but a phi has one value for each predecessor. The second
//! edge is therefore printed as a *detour*, through a new block that only branches on.

use phiground_ir::{Block, Body, Edge, Meaning, Op, Value};
use rustc_hash::FxHashMap;

use super::Printer;
use crate::llvm::incoming_edges;
use crate::output::Print;
use crate::unique::PrintedName;

/// The spaces up to the column in which LLVM starts the comment that lists a block's predecessors.
const PADDING: &str = "                                                  ";

/// The name of the new block on each edge that needs a detour.
pub type Detours = FxHashMap<Edge, PrintedName>;

impl Printer<'_> {
    pub(super) fn blocks(&mut self) {
        let body = self.body;
        let incoming = incoming_edges(body);
        self.detours = Detours::default();
        for index in 0..incoming.key_count() as u32 {
            self.name_detours(&incoming[index]);
        }
        for &block in body.blocks(Body::ROOT) {
            let edges = &incoming[body.block_index(block)];
            self.label(block, edges);
            let code = self.out.position();
            if body.block_index(block) > 0 {
                for (index, &phi) in body.arguments(block).iter().enumerate() {
                    self.phi(phi, index, edges);
                }
            }
            self.instructions(block);
            if !self.detours.is_empty() {
                body.exits(block).iter().for_each(|&edge| self.detour(edge));
            }
            self.out.mark_block(code, self.id, block);
        }
    }

    /// Finds the edges into one block that need detours. Edges from the same block are neighbours in `edges`.
    fn name_detours(&mut self, edges: &[(Block, Edge)]) {
        for parallel in edges.chunk_by(|(one, _), (other, _)| one == other) {
            let (_, first) = parallel[0];
            for &(_, edge) in &parallel[1..] {
                if self.body.edge_arguments(edge) != self.body.edge_arguments(first) {
                    self.detours.insert(edge, self.names.invent("edge"));
                }
            }
        }
    }

    fn label(&mut self, block: Block, edges: &[(Block, Edge)]) {
        let is_entry = self.body.block_index(block) == 0;
        let span = self.body.block_span(block);
        if is_entry && span.is_empty() && self.names.entry_is_implied {
            return;
        }
        let start = self.put(if is_entry { "" } else { "\n" }).out.position();
        self.names.write(self.names.of_block(block), &mut self.out);
        self.put(":").out.mark_line(start, span);
        if !edges.is_empty() {
            let padding = PADDING.len().saturating_sub(self.out.position() - start).max(1);
            self.put(&PADDING[..padding]);
            self.put("; preds = ").list(edges, |this, &edge| this.source(edge));
        }
        self.put("\n");
    }

    fn phi(&mut self, phi: Value, index: usize, edges: &[(Block, Edge)]) {
        let body = self.body;
        let text = body.phi_text(phi);
        let start = self.put("  ").out.position();
        self.value(phi).put(" = phi ").put(text.map_or("", |text| &text.flags)).ty(body.type_of(phi));
        let ordered = text.map(|text| in_order(edges, &text.order));
        self.put(if edges.is_empty() { "" } else { " " }).list(
            ordered.as_deref().unwrap_or(edges),
            |this, &edge| {
                this.put("[ ").value(body.edge_arguments(edge.1)[index]).put(", ").source(edge).put(" ]")
            },
        );
        if let Some(text) = text.filter(|text| !text.metadata.is_empty()) {
            self.put(", ").put(&text.metadata);
        }
        self.out.mark_line(start, text.map_or(body.value_span(phi), |text| text.span));
        if body.is_added_value(phi) {
            self.out.mark_added(start);
        }
        self.put("\n");
    }

    /// Prints the instructions of a block. Nothing may stand before a pad, so debug records that a pass has put
    /// there are printed after it.
    fn instructions(&mut self, block: Block) {
        let body = self.body;
        let context = self.context;
        let is_printed = |&op: &Op| !body.view(context, op).is_llvm_constant();
        let may_have_pad = self.module.llvm.has_pads;
        let pad =
            may_have_pad.then(|| body.ops(block).find(|&op| body.meaning(op) == Meaning::Pad)).flatten();
        for op in pad.into_iter().chain(body.ops(block).filter(|op| Some(*op) != pad && is_printed(op))) {
            if !self.out.is_full() {
                self.line(body.view(self.context, op));
            }
        }
    }

    fn detour(&mut self, edge: Edge) {
        if let Some(&name) = self.detours.get(&edge) {
            let start = self.put("\n").out.position();
            self.names.write(name, &mut self.out);
            let target = self.names.of_block(self.body.target(edge));
            self.put(":\n  br label ").local(target).out.mark_added(start);
            self.put("\n");
        }
    }

    /// Prints the name of the block from which the edge enters its target.
    fn source(&mut self, (from, edge): (Block, Edge)) -> &mut Self {
        self.local(self.detours.get(&edge).copied().unwrap_or(self.names.of_block(from)))
    }

    /// Prints `label %name`.
    pub(super) fn target(&mut self, edge: Edge) -> &mut Self {
        let name = self.detours.get(&edge).copied().unwrap_or(self.names.of_block(self.body.target(edge)));
        self.put("label ").local(name)
    }

    #[inline(always)]
    pub(super) fn local(&mut self, name: PrintedName) -> &mut Self {
        self.names.write(name, self.out.put("%"));
        self
    }
}

/// The edges, in the order in which the input listed their blocks. Edges from blocks that it did not list come last.
fn in_order(edges: &[(Block, Edge)], order: &[Block]) -> Vec<(Block, Edge)> {
    // Both lists are sorted by block, so that the n-th entry for a block meets the n-th edge from that block.
    let mut entries: Vec<(Block, usize)> = order.iter().copied().zip(0..).collect();
    let mut edges = edges.to_vec();
    entries.sort_unstable();
    edges.sort_unstable();
    let mut entries = entries.into_iter().peekable();
    let mut ranked = Vec::with_capacity(edges.len());
    for (from, edge) in edges {
        while entries.next_if(|&(listed, _)| listed < from).is_some() {}
        let rank = entries.next_if(|&(listed, _)| listed == from).map_or(order.len(), |(_, rank)| rank);
        ranked.push((rank, (from, edge)));
    }
    ranked.sort_unstable();
    ranked.into_iter().map(|(_, edge)| edge).collect()
}
