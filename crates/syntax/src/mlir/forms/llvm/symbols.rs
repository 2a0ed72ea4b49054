//! Functions, globals and aliases.

use phiground_ir::dialects::llvm::{CALLING_CONVENTION, LINKAGE, UNNAMED_ADDRESS, VISIBILITY};
use phiground_ir::{Attr, OpRef, Type, TypeKind};

use super::{KeywordProperty, print_keywords, read_keywords};
use crate::cursor::{Parse, fail};
use crate::mlir::forms::{Irregular, func};
use crate::mlir::print::{Printer, RegionStyle};
use crate::mlir::read::{Next, Reader, RegionStart};
use crate::output::Print;

pub const FORMS: &[Irregular] = &[
    Irregular { name: "llvm.func", read: read_function, print: print_function },
    Irregular { name: "llvm.mlir.global", read: read_global, print: print_global },
    Irregular { name: "llvm.mlir.alias", read: read_alias, print: print_alias },
    Irregular { name: "llvm.mlir.ifunc", read: read_ifunc, print: print_ifunc },
];

const LINKAGE_AND_VISIBILITY: &[KeywordProperty] = &[("linkage", LINKAGE), ("visibility_", VISIBILITY)];
const UNNAMED: &[KeywordProperty] = &[("unnamed_addr", UNNAMED_ADDRESS)];
const CONVENTION: &[KeywordProperty] = &[("CConv", CALLING_CONVENTION)];

/// The attributes that these forms show in their own ways, and leave out of their dictionaries.
#[rustfmt::skip]
const SHOWN: &[&str] = &[
    "CConv", "alias_type", "arg_attrs", "comdat", "constant", "function_type", "global_type", "i_func_type",
    "linkage", "res_attrs", "resolver", "resolver_type", "sym_name", "thread_local_", "unnamed_addr", "value",
    "visibility_",
];

/// The attributes of [`SHOWN`] that are properties of this op. Any other with such a name is the user's own.
fn shown_attributes(op: OpRef) -> Vec<&'static str> {
    SHOWN.iter().copied().filter(|name| op.def().property(name).is_some()).collect()
}

/// Reads the keywords that every symbol starts with. MLIR stores the linkage and `unnamed_addr` even where the text
/// leaves them out.
fn read_prefix(reader: &mut Reader) {
    if let Some(external) = LINKAGE.attr_for(reader.context(), "external") {
        reader.set("linkage", external);
    }
    let named = reader.context().int_attr(0, Type::I64);
    reader.set("unnamed_addr", named);
    read_keywords(reader, LINKAGE_AND_VISIBILITY);
    if reader.op.def.property("thread_local_").is_some() && reader.cursor.eat("thread_local") {
        reader.set("thread_local_", Attr::UNIT);
    }
    read_keywords(reader, UNNAMED);
}

fn print_prefix(printer: &mut Printer, op: OpRef) {
    print_keywords(printer, op, LINKAGE_AND_VISIBILITY);
    if op.def().property("thread_local_").is_some() && op.flag("thread_local_") {
        printer.put(" thread_local");
    }
    print_keywords(printer, op, UNNAMED);
}

fn read_name(reader: &mut Reader) -> Parse {
    reader.symbol_name_attr().map(|name| reader.set("sym_name", name))
}

fn read_type(reader: &mut Reader, before: &str, key: &str) -> Parse {
    reader.cursor.expect(before)?;
    reader.ty().map(|ty| reader.set_type(key, ty))
}

fn read_comdat(reader: &mut Reader) -> Parse {
    if reader.cursor.eat("comdat") {
        reader.cursor.expect("(")?;
        reader.attr().map(|selector| reader.set("comdat", selector))?;
        reader.cursor.expect(")")?;
    }
    Ok(())
}

fn print_comdat(printer: &mut Printer, op: OpRef) {
    if let Some(selector) = op.attr("comdat") {
        printer.put(" comdat(").spell().attr(selector).put(")");
    }
}

fn read_function(reader: &mut Reader, regions_done: usize) -> Parse<Next> {
    if regions_done > 0 {
        return Ok(Next::End);
    }
    read_prefix(reader);
    read_keywords(reader, CONVENTION);
    let header = func::read_header(reader)?;
    let result = match *header.results {
        [] => Type::VOID,
        [only] => only,
        _ => return fail(reader.op_span(), "an llvm.func has at most one result: return a struct"),
    };
    let parameters = header.inputs.as_slice().into();
    let variadic = header.variadic;
    let ty = reader.context().intern_type(TypeKind::LlvmFunction { result, parameters, variadic });
    reader.set_type("function_type", ty);
    if reader.cursor.eat("vscale_range") {
        reader.cursor.expect("(")?;
        let least = reader.integer(Type::I32)?;
        reader.cursor.expect(",")?;
        let most = reader.integer(Type::I32)?;
        reader.cursor.expect(")")?;
        let range = format!("#llvm.vscale_range<minRange = {least} : i32, maxRange = {most} : i32>");
        let range = reader.context().opaque_attr(&range, None);
        reader.set("vscale_range", range);
    }
    read_comdat(reader)?;
    func::read_body(reader, header)
}

fn print_function(printer: &mut Printer, op: OpRef, regions_done: usize) -> Option<RegionStyle> {
    if regions_done > 0 {
        return None;
    }
    print_prefix(printer, op);
    print_keywords(printer, op, CONVENTION);
    func::print_header(printer, op);
    print_comdat(printer, op);
    printer.attributes_after_keyword(op, &shown_attributes(op));
    printer.has_blocks(op, 0).then(|| RegionStyle::with_arguments_shown(0))
}

fn read_global(reader: &mut Reader, regions_done: usize) -> Parse<Next> {
    if regions_done > 0 {
        return Ok(Next::End);
    }
    read_prefix(reader);
    reader.unit_keyword("constant");
    read_name(reader)?;
    reader.cursor.expect("(")?;
    let value = (reader.cursor.peek() != b')').then(|| reader.attr()).transpose()?;
    if let Some(value) = value {
        reader.set("value", value);
    }
    reader.cursor.expect(")")?;
    read_comdat(reader)?;
    reader.attributes()?;
    // The type of a string may be left out, since its length implies it.
    match value.and_then(|value| reader.context().bytes(value)).map(|bytes| bytes.len() as u64) {
        Some(length) if reader.cursor.peek() != b':' => {
            let ty = reader.context().intern_type(TypeKind::Array { length, element: Type::I8 });
            reader.set_type("global_type", ty);
        }
        _ => read_type(reader, ":", "global_type")?,
    }
    let initializer = RegionStart { may_have_no_block: true, ..RegionStart::default() };
    Ok(if reader.at_brace() { Next::Region(initializer) } else { Next::End })
}

fn print_global(printer: &mut Printer, op: OpRef, regions_done: usize) -> Option<RegionStyle> {
    if regions_done > 0 {
        return None;
    }
    print_prefix(printer, op);
    printer.unit_keyword(op, "constant").put(" ").spell().symbol(op.symbol_name()?).put("(");
    if let Some(value) = op.attr("value") {
        printer.spell().attr(value);
    }
    print_comdat(printer.put(")"), op);
    printer.attributes(op, &shown_attributes(op));
    let ty = op.global_type()?;
    let string = op.attr("value").and_then(|value| op.context.bytes(value));
    let implied = string.map(|bytes| TypeKind::Array { length: bytes.len() as u64, element: Type::I8 });
    if implied.as_ref() != Some(&op.context[ty]) {
        printer.put(" : ").ty(ty);
    }
    printer.has_blocks(op, 0).then(|| RegionStyle::plain(0))
}

fn read_alias(reader: &mut Reader, regions_done: usize) -> Parse<Next> {
    if regions_done > 0 {
        return Ok(Next::End);
    }
    read_prefix(reader);
    read_name(reader)?;
    reader.attributes()?;
    read_type(reader, ":", "alias_type").map(|()| Next::region())
}

fn print_alias(printer: &mut Printer, op: OpRef, regions_done: usize) -> Option<RegionStyle> {
    if regions_done > 0 {
        return None;
    }
    print_prefix(printer, op);
    printer.put(" ").spell().symbol(op.symbol_name()?);
    printer.attributes(op, &shown_attributes(op)).put(" : ").ty(op.type_attr("alias_type")?);
    Some(RegionStyle::plain(0))
}

fn read_ifunc(reader: &mut Reader, _: usize) -> Parse<Next> {
    read_prefix(reader);
    read_name(reader)?;
    read_type(reader, ":", "i_func_type")?;
    read_type(reader, ",", "resolver_type")?;
    reader.attr().map(|resolver| reader.set("resolver", resolver))?;
    reader.attributes().map(|()| Next::End)
}

fn print_ifunc(printer: &mut Printer, op: OpRef, _: usize) -> Option<RegionStyle> {
    print_prefix(printer, op);
    printer.put(" ").spell().symbol(op.symbol_name()?);
    printer.put(" : ").ty(op.type_attr("i_func_type")?).put(", ").ty(op.type_attr("resolver_type")?);
    printer.put(" ").spell().attr(op.attr("resolver")?);
    printer.attributes(op, &shown_attributes(op));
    None
}
