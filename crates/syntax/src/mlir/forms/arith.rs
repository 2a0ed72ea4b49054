//! The irregular forms of the arith dialect.

use phiground_ir::{OpRef, Type};

use super::Irregular;
use crate::cursor::{Parse, fail};
use crate::mlir::print::{Printer, RegionStyle};
use crate::mlir::read::{Next, Reader};
use crate::output::Print;

pub const FORMS: &[Irregular] = &[
    Irregular { name: "arith.constant", read: read_constant, print: print_constant },
    Irregular { name: "arith.select", read: read_select, print: print_select },
];

fn read_constant(reader: &mut Reader, _: usize) -> Parse<Next> {
    reader.attributes()?;
    let start = reader.cursor.position();
    let value = reader.attr()?;
    let Some(ty) = reader.context()[value].value_type() else {
        return fail(
            reader.cursor.span_from(start),
            "a constant needs a number and its type, as in `1 : i32`",
        );
    };
    reader.set("value", value);
    reader.op.results.push((0, ty));
    Ok(Next::End)
}

fn print_constant(printer: &mut Printer, op: OpRef, _: usize) -> Option<RegionStyle> {
    printer.attributes(op, &["value"]).put(" ").spell().attr(op.attr("value")?);
    None
}

fn read_select(reader: &mut Reader, _: usize) -> Parse<Next> {
    reader.operand(0)?;
    for port in [1, 2] {
        reader.cursor.expect(",")?;
        reader.operand(port)?;
    }
    reader.attributes()?;
    reader.cursor.expect(":")?;
    let first = reader.ty()?;
    let (condition, result) = if reader.cursor.eat(",") { (first, reader.ty()?) } else { (Type::I1, first) };
    reader.op.uses[0].ty = Some(condition);
    reader.op.results.push((0, result));
    Ok(Next::End)
}

fn print_select(printer: &mut Printer, op: OpRef, _: usize) -> Option<RegionStyle> {
    printer.put(" ").values(op.operands()).attributes(op, &[]).put(" : ");
    if op.operand_type(0) != Type::I1 {
        printer.ty(op.operand_type(0)).put(", ");
    }
    printer.ty(op.result_type(0));
    None
}
