//! Blocks, with phis for their arguments.

use phiground_ir::{Block, Body, Edge, Meaning, Op, Value};
use rustc_hash::FxHashMap;

use super::Printer;
use crate::llvm::incoming_edges;
use crate::output::Print;
use crate::unique::PrintedName;

/// Up to the column of the comment that lists a block's predecessors, as LLVM has it.
const PADDING: &str = "                                                  ";

/// A phi has one value for each predecessor, so of two edges from one block that pass different values, the
/// second goes through a block of its own. These are the names of such blocks.
pub type Detours = FxHashMap<Edge, PrintedName>;

impl Printer<'_> {
    pub(super) fn blocks(&mut self) {
        let body = self.body;
        let (incoming, mut detours) = (incoming_edges(body), Detours::default());
        for index in 0..incoming.key_count() as u32 {
            for edges in incoming[index].chunk_by(|a, b| a.0 == b.0) {
                let differs =
                    |it: &&(Block, Edge)| body.edge_arguments(it.1) != body.edge_arguments(edges[0].1);
                detours.extend(edges[1..].iter().filter(differs).map(|it| (it.1, self.names.invent("edge"))));
            }
        }
        self.detours = detours;
        for &block in body.blocks(Body::ROOT) {
            let edges = &incoming[body.block_index(block)];
            self.label(block, edges);
            let code = self.out.position();
            if body.block_index(block) > 0 {
                body.arguments(block)
                    .iter()
                    .enumerate()
                    .for_each(|(index, &phi)| self.phi(phi, index, edges));
            }
            self.instructions(block);
            if !self.detours.is_empty() {
                body.exits(block).iter().for_each(|&edge| self.detour(edge));
            }
            self.out.mark_block(code, self.id, block);
        }
    }

    fn label(&mut self, block: Block, edges: &[(Block, Edge)]) {
        let (is_entry, span) = (self.body.block_index(block) == 0, self.body.block_span(block));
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
        let (body, text) = (self.body, self.module.llvm.phis.get(&(self.id, phi)));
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
        if body.is_new_value(phi) {
            self.out.mark_added(start);
        }
        self.put("\n");
    }

    /// Nothing may stand before a pad, so the debug records that a pass has put there follow it.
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

    /// The block from which the edge enters its target.
    fn source(&mut self, (from, edge): (Block, Edge)) -> &mut Self {
        self.local(self.detours.get(&edge).copied().unwrap_or(self.names.of_block(from)))
    }

    /// `label %name`.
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

/// The edges, in the order in which the input listed their blocks.
fn in_order(edges: &[(Block, Edge)], order: &[Block]) -> Vec<(Block, Edge)> {
    let mut listed: Vec<(Block, usize)> = order.iter().copied().zip(0..).collect();
    let mut edges = edges.to_vec();
    listed.sort_unstable();
    edges.sort_unstable();
    let mut ranked: Vec<_> = listed.iter().map(|pair| pair.1).chain(order.len()..).zip(edges).collect();
    ranked.sort_unstable();
    ranked.into_iter().map(|pair| pair.1).collect()
}
