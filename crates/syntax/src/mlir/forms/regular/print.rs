//! Printing an op by its pattern.

use phiground_ir::table::{PortId, Property, PropertyKind};
use phiground_ir::{AttrKind, OpRef, Speller, Value};

use super::{Pattern, Piece};
use crate::mlir::print::{Printer, RegionStyle};
use crate::output::Print;

impl Pattern {
    #[inline]
    pub fn print(&self, printer: &mut Printer, op: OpRef, regions_done: usize) -> Option<RegionStyle> {
        let mut position = self.resume(regions_done);
        let mut edges = op.body.edges(op.op).iter();
        while let Some(piece) = self.pieces.get(position) {
            position += 1;
            match *piece {
                Piece::Optional(length) => {
                    let mut group = self.pieces[position..position + length].iter();
                    if !group.any(|piece| is_present(printer, op, piece, regions_done)) {
                        position += length;
                    }
                }
                Piece::Literal(token) => _ = printer.token(token),
                Piece::Glued(token) => _ = printer.put(token),
                Piece::Space => _ = printer.gap(),
                Piece::Quoted(property) => {
                    let word = op.enum_case(property.name).map_or("", |case| property.kind.words()[case]);
                    printer.gap().put("\"").put(word).put("\"");
                }
                Piece::Operands(port) => {
                    _ = printer.gap_before(op.values_of(PortId::Operand(port)), Printer::values)
                }
                Piece::Property(property) => printer.property(op, property),
                Piece::Types(port) => _ = printer.gap_before(op.values_of(port), Printer::types_of),
                Piece::Signature(inputs, results) => {
                    let inputs = inputs.map_or(op.operands(), |port| op.values_of(port));
                    printer
                        .gap()
                        .signature_of(inputs, results.map_or(op.results(), |port| op.values_of(port)));
                }
                Piece::Mixed(port, key) => _ = printer.mixed_list(op, op.def().operands[port].name, key),
                Piece::Edge => {
                    if let Some(&edge) = edges.next() {
                        printer.gap().edge(edge);
                    }
                }
                Piece::Region => return Some(RegionStyle::plain(regions_done)),
                Piece::Attributes { keyword: false } => _ = printer.attributes(op, &self.shown),
                Piece::Attributes { keyword: true } => _ = printer.attributes_after_keyword(op, &self.shown),
            }
        }
        None
    }
}

/// Whether the op has anything for the piece to show. An optional group is printed if any of its pieces does.
#[inline]
fn is_present(printer: &Printer, op: OpRef, piece: &Piece, regions_done: usize) -> bool {
    match *piece {
        Piece::Operands(port) => !op.values_of(PortId::Operand(port)).is_empty(),
        Piece::Types(port) => !op.values_of(port).is_empty(),
        Piece::Property(property) => op.attr(property.name).is_some(),
        Piece::Region => printer.has_blocks(op, regions_done),
        _ => false,
    }
}

impl Printer<'_> {
    /// Prints a space and then the values, unless there are none.
    fn gap_before(
        &mut self,
        values: &[Value],
        print: impl for<'p> Fn(&'p mut Self, &[Value]) -> &'p mut Self,
    ) -> &mut Self {
        if values.is_empty() { self } else { print(self.gap(), values) }
    }

    /// Prints a property in the short spelling that its kind has in custom forms.
    pub fn property(&mut self, op: OpRef, property: &Property) {
        let Some(attr) = op.attr(property.name) else {
            self.gap().put(property.default.unwrap_or_default());
            return;
        };
        match (property.kind, &op.context[attr]) {
            (PropertyKind::Unit, _) => {}
            (PropertyKind::Int(_) | PropertyKind::Double, _) => _ = self.gap().spell().untyped_attr(attr),
            (PropertyKind::Bits(words), AttrKind::Int { value, .. }) => {
                let listed = words[1..].iter().zip(0..).filter(|(_, bit)| value >> bit & 1 == 1);
                self.put("<").list(listed, |printer, (word, _)| printer.put(word)).put(">");
            }
            (PropertyKind::SymbolName, AttrKind::String(name)) => _ = self.gap().spell().symbol(*name),
            (PropertyKind::Numbers(_), AttrKind::DenseArray { values, .. }) => {
                self.spell().list("[", values.iter().copied(), "]", Speller::number);
            }
            (PropertyKind::Flags(name, _), AttrKind::Opaque { text, .. }) => {
                _ = self.put(&op.context[*text][name.len()..])
            }
            (PropertyKind::Dialect(name), _) => {
                let text = op.context.show_attr(attr);
                self.put(text.strip_prefix(name).unwrap_or(&text));
            }
            (kind, _) => match kind.case_of(op.context, attr) {
                Some(case) => _ = self.gap().put(kind.words()[case]),
                None => _ = self.gap().spell().attr(attr),
            },
        }
    }

    pub fn mixed_list(&mut self, op: OpRef, port: &str, key: &str) -> &mut Self {
        self.list(op.mixed_list(port, key), |printer, item| match item {
            Ok(number) => printer.number(number),
            Err(value) => printer.value(value),
        })
    }
}
