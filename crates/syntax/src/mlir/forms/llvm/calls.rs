//! Calls of every kind, and their operand bundles.

use phiground_ir::dialects::llvm::{self, CALLING_CONVENTION, TAIL_CALL};
use phiground_ir::{AttrKind, Meaning, OpRef, Type, Value};

use super::{KeywordProperty, print_keywords, read_keywords};
use crate::cursor::Parse;
use crate::mlir::forms::{Irregular, func};
use crate::mlir::print::{Printer, RegionStyle};
use crate::mlir::read::{Next, Reader};
use crate::output::Print;

pub const FORMS: &[Irregular] = &[
    Irregular { name: "llvm.call", read: read_call, print: print_call },
    Irregular { name: "llvm.invoke", read: read_call, print: print_call },
    Irregular { name: "llvm.call_intrinsic", read: read_intrinsic, print: print_intrinsic },
    Irregular { name: "llvm.intr.assume", read: read_assume, print: print_assume },
];

const CALL_KEYWORDS: &[KeywordProperty] = &[("CConv", CALLING_CONVENTION), ("TailCallKind", TAIL_CALL)];
const BUNDLES: &[&str] = &["op_bundle_sizes", "op_bundle_tags"];
/// The attributes that the form of a call shows in its own way, and leaves out of its dictionary.
#[rustfmt::skip]
const CALL_SHOWS: &[&str] = &[
    "CConv", "TailCallKind", "arg_attrs", "callee", "op_bundle_sizes", "op_bundle_tags", "res_attrs",
    "var_callee_type",
];

/// The keywords that may follow the op's name. An invoke is never a tail call.
fn keywords(meaning: Meaning) -> &'static [KeywordProperty] {
    if meaning == Meaning::Invoke { &CALL_KEYWORDS[..1] } else { CALL_KEYWORDS }
}

fn read_call(reader: &mut Reader, _: usize) -> Parse<Next> {
    read_keywords(reader, keywords(reader.op.def.meaning));
    let is_indirect = reader.cursor.peek() == b'%';
    if is_indirect {
        reader.operand(0)?;
    } else {
        let name = reader.symbol()?;
        let callee = reader.context().symbol_attr(name);
        reader.set("callee", callee);
    }
    read_arguments(reader)?;
    if reader.op.def == &llvm::INVOKE {
        for keyword in ["to", "unwind"] {
            reader.cursor.expect(keyword)?;
            reader.edge()?;
        }
    }
    if reader.cursor.eat("vararg") {
        reader.cursor.expect("(")?;
        reader.ty().map(|ty| reader.set_type("var_callee_type", ty))?;
        reader.cursor.expect(")")?;
    }
    read_ending(reader, is_indirect)
}

fn print_call(printer: &mut Printer, op: OpRef, _: usize) -> Option<RegionStyle> {
    print_keywords(printer, op, keywords(op.meaning()));
    let pointer = if op.callee().is_none() { op.operands().first() } else { None };
    match pointer {
        Some(&pointer) => _ = printer.put(" ").value(pointer),
        None => _ = printer.put(" ").spell().symbol(op.callee()?),
    }
    printer.put("(").values(op.call_arguments()).put(")");
    if let &[normal, unwind] = op.body.edges(op.op) {
        printer.put(" to ").edge(normal).put(" unwind ").edge(unwind);
    }
    if let Some(ty) = op.type_attr("var_callee_type") {
        printer.put(" vararg(").ty(ty).put(")");
    }
    print_bundles(printer, op).attributes(op, CALL_SHOWS).put(" : ");
    if let Some(&pointer) = pointer {
        printer.types_of(&[pointer]).put(", ");
    }
    print_signature(printer, op, op.call_arguments());
    None
}

fn read_intrinsic(reader: &mut Reader, _: usize) -> Parse<Next> {
    reader.string_attr().map(|name| reader.set("intrin", name))?;
    read_arguments(reader)?;
    read_ending(reader, false)
}

fn print_intrinsic(printer: &mut Printer, op: OpRef, _: usize) -> Option<RegionStyle> {
    let (arguments, _) = op.split_bundles();
    printer.put(" ").spell().attr(op.attr("intrin")?);
    print_bundles(printer.put("(").values(arguments).put(")"), op);
    printer.attributes(op, &[BUNDLES, &["arg_attrs", "intrin", "res_attrs"]].concat()).put(" : ");
    print_signature(printer, op, arguments);
    None
}

fn read_assume(reader: &mut Reader, _: usize) -> Parse<Next> {
    reader.operand(0)?;
    read_bundles(reader, 1)?;
    reader.cursor.expect(":")?;
    reader.operand_types(0)?;
    reader.attributes().map(|()| Next::End)
}

fn print_assume(printer: &mut Printer, op: OpRef, _: usize) -> Option<RegionStyle> {
    print_bundles(printer.put(" ").value(op.operands()[0]), op).put(" : i1").attributes(op, BUNDLES);
    None
}

fn read_arguments(reader: &mut Reader) -> Parse {
    reader.cursor.expect("(")?;
    reader.operands(0)?;
    reader.cursor.expect(")")
}

/// Reads the bundles, the attributes and the types, where each type may have attributes of its own.
fn read_ending(reader: &mut Reader, is_indirect: bool) -> Parse<Next> {
    read_bundles(reader, 0)?;
    reader.attributes()?;
    reader.cursor.expect(":")?;
    if is_indirect && reader.has_typed_pointers && reader.cursor.peek() == b'(' {
        // Before MLIR 18 the callee's type was left out, since the signature implied it.
        reader.op.uses[0].ty = Some(Type::PTR);
    } else if is_indirect {
        reader.op.uses[0].ty = Some(reader.ty()?);
        reader.cursor.expect(",")?;
    }
    let start = reader.cursor.position();
    reader.cursor.expect("(")?;
    let inputs = func::read_attributed_types(reader, "arg_attrs")?;
    reader.assign_types(None, &inputs, start)?;
    reader.cursor.expect("->")?;
    let results = func::read_results(reader)?;
    reader.op.results.extend(results.into_iter().map(|ty| (0, ty)));
    Ok(Next::End)
}

fn print_signature(printer: &mut Printer, op: OpRef, arguments: &[Value]) {
    printer.put("(").list(op.body.types_of(arguments).enumerate(), |printer, (position, ty)| {
        func::print_attributed_type(printer, ty, op.parameter(position))
    });
    let results: smallvec::SmallVec<[Type; 1]> = op.body.types_of(op.results()).collect();
    func::print_results(printer.put(")"), op, &results);
}

/// Reads `["tag"(%a : i32), "other"()]`, if it is there.
fn read_bundles(reader: &mut Reader, port: usize) -> Parse {
    if !reader.cursor.eat("[") {
        return Ok(());
    }
    let bundles = reader.list("]", |reader| {
        let tag = reader.string_attr()?;
        let before = reader.op.uses.len();
        reader.cursor.expect("(")?;
        reader.typed_operands(port)?;
        reader.cursor.expect(")").map(|()| (tag, (reader.op.uses.len() - before) as i128))
    })?;
    let (tags, sizes): (Vec<_>, Vec<_>) = bundles.into_iter().unzip();
    if !tags.is_empty() {
        let tags = reader.context().intern_attr(AttrKind::Array(tags.into()));
        reader.set("op_bundle_tags", tags);
        reader.set_numbers("op_bundle_sizes", Type::I32, sizes);
    }
    Ok(())
}

fn print_bundles<'p, 'a>(printer: &'p mut Printer<'a>, op: OpRef) -> &'p mut Printer<'a> {
    let Some(tags @ [_, ..]) = op.kind("op_bundle_tags").and_then(AttrKind::as_array) else { return printer };
    let (_, mut rest) = op.split_bundles();
    printer.put(" [").list(tags.iter().zip(op.numbers("op_bundle_sizes")), |printer, (&tag, &size)| {
        printer.spell().attr(tag).put("(");
        match rest.split_off(..size as usize) {
            Some(values @ [_, ..]) => printer.typed_values(values).put(")"),
            _ => printer.put(")"),
        }
    });
    printer.put("]")
}
