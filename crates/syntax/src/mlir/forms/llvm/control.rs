//! Branches to many blocks, landing pads and traps.

use phiground_ir::{OpRef, TypeKind};

use crate::cursor::Parse;
use crate::mlir::forms::{Irregular, cf};
use crate::mlir::print::{Printer, RegionStyle};
use crate::mlir::read::{Next, Reader};
use crate::output::Print;

pub const FORMS: &[Irregular] = &[
    Irregular { name: "llvm.switch", read: read_switch, print: print_switch },
    Irregular { name: "llvm.indirectbr", read: read_indirect_branch, print: print_indirect_branch },
    Irregular { name: "llvm.landingpad", read: read_landing_pad, print: print_landing_pad },
    Irregular { name: "llvm.intr.ubsantrap", read: read_trap, print: print_trap },
];

fn read_switch(reader: &mut Reader, _: usize) -> Parse<Next> {
    let selector = cf::read_selector(reader)?;
    reader.edge()?;
    reader.cursor.expect("[")?;
    let values = reader.list("]", |reader| cf::read_case(reader, selector))?;
    cf::finish_switch(reader, selector, values)
}

fn print_switch(printer: &mut Printer, op: OpRef, _: usize) -> Option<RegionStyle> {
    let (default, cases) = op.body.edges(op.op).split_first()?;
    printer.put(" ").typed_values(op.operands()).put(", ").edge(*default).put(" [");
    for (position, (value, &edge)) in op.case_values().zip(cases).enumerate() {
        cf::print_case(printer.put(if position == 0 { "" } else { "," }), value, edge);
    }
    if !cases.is_empty() {
        printer.new_line();
    }
    printer.put("]").attributes(op, &["case_values"]);
    None
}

fn read_indirect_branch(reader: &mut Reader, _: usize) -> Parse<Next> {
    reader.typed_operands(0)?;
    reader.tokens(&[",", "["])?;
    reader.list("]", Reader::edge)?;
    reader.attributes().map(|()| Next::End)
}

fn print_indirect_branch(printer: &mut Printer, op: OpRef, _: usize) -> Option<RegionStyle> {
    printer.put(" ").typed_values(op.operands()).put(", [");
    printer.list(op.body.edges(op.op).iter().copied(), Printer::edge).put("]").attributes(op, &[]);
    None
}

fn read_landing_pad(reader: &mut Reader, _: usize) -> Parse<Next> {
    reader.unit_keyword("cleanup");
    while reader.cursor.eat("(") {
        if !reader.cursor.eat("filter") {
            reader.cursor.expect("catch")?;
        }
        reader.typed_operands(0)?;
        reader.cursor.expect(")")?;
    }
    reader.attributes()?;
    reader.cursor.expect(":")?;
    reader.ty().map(|ty| reader.op.results.push((0, ty)))?;
    Ok(Next::End)
}

fn print_landing_pad(printer: &mut Printer, op: OpRef, _: usize) -> Option<RegionStyle> {
    printer.unit_keyword(op, "cleanup");
    for &clause in op.operands() {
        let is_filter = matches!(op.context[op.body.type_of(clause)], TypeKind::Array { .. });
        printer.put(if is_filter { " (filter " } else { " (catch " }).typed_values(&[clause]).put(")");
    }
    printer.put(" : ").types_of(op.results());
    None
}

fn read_trap(reader: &mut Reader, _: usize) -> Parse<Next> {
    reader.in_angles(Reader::attributes)?;
    reader.attributes().map(|()| Next::End)
}

fn print_trap(printer: &mut Printer, op: OpRef, _: usize) -> Option<RegionStyle> {
    printer.dictionary(op, " <", |name| name == "failureKind").put(">").attributes(op, &["failureKind"]);
    None
}
