//! Block arguments shown as phis. The lessons use this notation, which MLIR cannot read.

use phiground_ir::Block;
use phiground_ir::analysis::incoming_edges;

use super::Printer;
use crate::output::Print;

impl Printer<'_> {
    pub(super) fn phis(&mut self, block: Block) {
        let body = &self.module.bodies[self.body];
        if self.incoming.0 != Some(self.body) {
            self.incoming = (Some(self.body), incoming_edges(body));
        }
        let incoming = self.incoming.1[body.block_index(block)].to_vec();
        for (position, &argument) in body.arguments(block).iter().enumerate() {
            self.indent(self.depth).value(argument).put(" = phi ");
            let operands = incoming
                .iter()
                .filter_map(|&(from, edge)| Some((from, *body.edge_arguments(edge).get(position)?)));
            self.list(operands, |printer, (from, value)| {
                printer.put("[").value(value).put(", ").block(from).put("]")
            });
            self.put(" : ").ty(body.type_of(argument)).put("\n");
        }
    }
}
