//! The irregular forms of the memref dialect.

use phiground_ir::dialects::memref;
use phiground_ir::{Attr, OpRef, TypeKind};

use super::Irregular;
use crate::cursor::{Parse, fail};
use crate::mlir::print::{Printer, RegionStyle};
use crate::mlir::read::{Next, Reader};

pub const FORMS: &[Irregular] = &[
    Irregular { name: "memref.alloca_scope", read: read_scope, print: print_scope },
    Irregular { name: "memref.global", read: read_global, print: print_global },
];

fn read_scope(reader: &mut Reader, regions_done: usize) -> Parse<Next> {
    if regions_done > 0 {
        return reader.attributes().map(|()| Next::End);
    }
    reader.arrow_results()?;
    Ok(Next::block_ending_in(&memref::ALLOCA_SCOPE_RETURN, Vec::new()))
}

fn print_scope(printer: &mut Printer, op: OpRef, regions_done: usize) -> Option<RegionStyle> {
    if regions_done > 0 {
        printer.attributes(op, &[]);
        return None;
    }
    printer.arrow_results(op.results());
    Some(RegionStyle::with_terminator_implied(0))
}

fn read_global(reader: &mut Reader, _: usize) -> Parse<Next> {
    if reader.cursor.peek() == b'"' {
        let visibility = reader.string_attr()?;
        reader.set("sym_visibility", visibility);
    }
    reader.unit_keyword("constant");
    let name = reader.symbol_name_attr()?;
    reader.set("sym_name", name);
    reader.cursor.expect(":")?;
    let start = reader.cursor.position();
    let ty = reader.ty()?;
    let Some(memref) = reader.context()[ty].as_memref().cloned() else {
        return fail(reader.cursor.span_from(start), "memref.global needs a memref type");
    };
    reader.set_type("type", ty);
    if reader.cursor.eat("=") {
        let tensor = TypeKind::Tensor { shape: memref.shape, element: memref.element, encoding: None };
        let tensor = reader.context().intern_type(tensor);
        let value = if reader.cursor.eat("uninitialized") {
            Attr::UNIT
        } else {
            reader.attr_of_type(Some(tensor))?
        };
        reader.set("initial_value", value);
    }
    reader.attributes().map(|()| Next::End)
}

fn print_global(printer: &mut Printer, op: OpRef, _: usize) -> Option<RegionStyle> {
    if let Some(visibility) = op.attr("sym_visibility") {
        printer.put(" ").spell().attr(visibility);
    }
    printer.unit_keyword(op, "constant").put(" ").spell().symbol(op.symbol_name()?);
    printer.put(" : ").ty(op.type_attr("type")?);
    match op.attr("initial_value") {
        None => {}
        Some(Attr::UNIT) => _ = printer.put(" = uninitialized"),
        Some(value) => _ = printer.put(" = ").spell().untyped_attr(value),
    }
    printer.attributes(op, &["constant", "initial_value", "sym_name", "sym_visibility", "type"]);
    None
}
