//! The irregular form of the cf dialect.

use phiground_ir::{AttrKind, OpRef, TypeKind};

use super::Irregular;
use crate::cursor::{Parse, fail};
use crate::mlir::print::{Printer, RegionStyle};
use crate::mlir::read::{Next, Reader};

pub const FORMS: &[Irregular] = &[Irregular { name: "cf.switch", read: read_switch, print: print_switch }];

fn read_switch(reader: &mut Reader, _: usize) -> Parse<Next> {
    reader.operand(0)?;
    reader.cursor.expect(":")?;
    let start = reader.cursor.position();
    let element = reader.ty()?;
    if !matches!(reader.context()[element], TypeKind::Int { .. }) {
        return fail(reader.cursor.span_from(start), "cf.switch needs an integer type");
    }
    reader.op.uses[0].ty = Some(element);
    reader.tokens(&[",", "[", "default", ":"])?;
    reader.edge()?;
    let mut values = Vec::new();
    while reader.cursor.eat(",") {
        // As in MLIR, a case that the selector's type cannot hold wraps around.
        let wide = reader.context().int_type(128);
        let value = reader.integer(wide)?;
        values.push(reader.context().wrap_int(value, element));
        reader.cursor.expect(":")?;
        reader.edge()?;
    }
    reader.cursor.expect("]")?;
    if !values.is_empty() {
        let context = reader.context();
        let ty = context.intern_type(TypeKind::Vector {
            shape: [values.len() as i64].into(),
            scalable: 0,
            element,
        });
        let values = context.intern_attr(AttrKind::Dense { ty, values: values.into() });
        reader.set("case_values", values);
    }
    reader.attributes()?;
    Ok(Next::End)
}

fn print_switch(printer: &mut Printer, op: OpRef, _: usize) -> Option<RegionStyle> {
    let (default, cases) = op.body.edges(op.op).split_first()?;
    printer.put(" ").values(op.operands()).put(" : ").types_of(op.operands()).put(", [");
    printer.new_line().put("  default: ").edge(*default);
    for (value, &edge) in op.case_values().zip(cases) {
        printer.put(",").new_line().put("  ").number(value).put(": ").edge(edge);
    }
    printer.new_line().put("]").attributes(op, &["case_values"]);
    None
}
