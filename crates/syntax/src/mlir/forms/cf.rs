//! The irregular form of the cf dialect, and the parts that `llvm.switch` shares with it.

use phiground_ir::{AttrKind, Edge, OpRef, Type, TypeKind};

use super::Irregular;
use crate::cursor::{Parse, fail};
use crate::mlir::print::{Printer, RegionStyle};
use crate::mlir::read::{Next, Reader};
use crate::output::Print;

pub const FORMS: &[Irregular] = &[Irregular { name: "cf.switch", read: read_switch, print: print_switch }];

fn read_switch(reader: &mut Reader, _: usize) -> Parse<Next> {
    let selector = read_selector(reader)?;
    reader.tokens(&["[", "default", ":"])?;
    reader.edge()?;
    let mut values = Vec::new();
    while reader.cursor.eat(",") {
        values.push(read_case(reader, selector)?);
    }
    reader.cursor.expect("]")?;
    finish_switch(reader, selector, values)
}

/// Reads `%x : i32,`.
pub fn read_selector(reader: &mut Reader) -> Parse<Type> {
    reader.operand(0)?;
    reader.cursor.expect(":")?;
    let start = reader.cursor.position();
    let ty = reader.ty()?;
    if !matches!(reader.context()[ty], TypeKind::Int { .. }) {
        return fail(reader.cursor.span_from(start), format!("{} needs an integer type", reader.op.def.name));
    }
    reader.op.uses[0].ty = Some(ty);
    reader.cursor.expect(",").map(|()| ty)
}

/// Reads `4: ^next`. As in MLIR, a value that the selector's type cannot hold wraps around.
pub fn read_case(reader: &mut Reader, selector: Type) -> Parse<i128> {
    let wide = reader.context().int_type(128);
    let value = reader.integer(wide)?;
    reader.cursor.expect(":")?;
    reader.edge().map(|()| reader.context().wrap_int(value, selector))
}

/// Stores the values of the cases, and reads the attributes that end the op.
pub fn finish_switch(reader: &mut Reader, element: Type, values: Vec<i128>) -> Parse<Next> {
    if !values.is_empty() {
        let context = reader.context();
        let shape = [values.len() as i64].into();
        let ty = context.intern_type(TypeKind::Vector { shape, scalable: 0, element });
        let values = context.intern_attr(AttrKind::Dense { ty, values: values.into() });
        reader.set("case_values", values);
    }
    reader.attributes().map(|()| Next::End)
}

fn print_switch(printer: &mut Printer, op: OpRef, _: usize) -> Option<RegionStyle> {
    let (default, cases) = op.body.edges(op.op).split_first()?;
    printer.put(" ").typed_values(op.operands()).put(", [");
    printer.new_line().put("  default: ").edge(*default);
    for (value, &edge) in op.case_values().zip(cases) {
        print_case(printer.put(","), value, edge);
    }
    printer.new_line().put("]").attributes(op, &["case_values"]);
    None
}

pub fn print_case(printer: &mut Printer, value: i128, edge: Edge) {
    printer.new_line().put("  ").number(value).put(": ").edge(edge);
}
