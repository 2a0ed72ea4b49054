//! The form that every op has: `"name"(operands)[successors] <{properties}> (regions) {attributes} : type`.

use phiground_ir::table::{Property, PropertyKind};
use phiground_ir::{Attr, AttrKind, Meaning, OpRef, Type, write_quoted};

use super::regular::bits_of;
use super::segments;
use crate::cursor::Parse;
use crate::mlir::faults;
use crate::mlir::print::{Printer, RegionStyle};
use crate::mlir::read::{Next, Reader, RegionStart};
use crate::output::Print;

pub fn read(reader: &mut Reader, regions_done: usize) -> Parse<Next> {
    let region = || Ok(Next::Region(RegionStart { may_have_no_block: true, ..RegionStart::default() }));
    if regions_done == 0 {
        read_head(reader)?;
        update_overflow_flags(reader);
        if reader.cursor.eat("(") {
            return region();
        }
    } else if reader.cursor.eat(",") {
        return region();
    } else {
        reader.cursor.expect(")")?;
    }
    reader.attributes()?;
    reader.cursor.expect(":")?;
    let signature = reader.cursor.position();
    reader.signature_of(None, None)?;
    reader.imply_element_type(signature);
    report_later_properties(reader);
    segments::assign_edge_arguments(reader)?;
    Ok(Next::End)
}

/// Converts the flags that the llvm dialect wrote as `#llvm.overflow<nsw>` before MLIR 22 into today's integer.
fn update_overflow_flags(reader: &mut Reader) {
    const KEY: &str = "overflowFlags";
    let context = &reader.module.context;
    if let Some(attr) = context.lookup(&reader.op.attributes, KEY)
        && let AttrKind::Opaque { text, .. } = context[attr]
        && let Some(listed) = context[text].strip_prefix("#llvm.overflow<")
        && let Some(&Property { kind: PropertyKind::Bits(words), .. }) = reader.op.def.property(KEY)
    {
        let bits = bits_of(words, |word| listed.split([',', '>']).any(|flag| flag.trim() == word));
        let flags = reader.context().int_attr(bits, Type::I32);
        reader.set(KEY, flags);
    }
}

/// Notes `nonNeg` outside the llvm dialect, which came after MLIR 22. The custom form notes it where it reads
/// `nneg`.
fn report_later_properties(reader: &mut Reader) {
    const KEY: &str = "nonNeg";
    let def = reader.op.def;
    if !def.is_llvm()
        && def.property(KEY).is_some()
        && reader.module.context.lookup(&reader.op.attributes, KEY).is_some()
    {
        reader.tolerate(reader.op_span().from as usize, faults::LATER_SYNTAX);
    }
}

/// Reads `(operands)[successors] <{properties}>`.
fn read_head(reader: &mut Reader) -> Parse {
    reader.cursor.expect("(")?;
    reader.operands(0)?;
    reader.cursor.expect(")")?;
    if reader.cursor.eat("[") {
        reader.list("]", Reader::successor)?;
    }
    if !reader.cursor.eat("<") {
        return Ok(());
    }
    if reader.op.def.meaning == Meaning::Unknown {
        let properties = reader.attr()?;
        reader.set(OpRef::UNKNOWN_PROPERTIES, properties);
    } else {
        reader.attributes()?;
    }
    reader.cursor.expect(">")
}

pub fn print(printer: &mut Printer, op: OpRef, regions_done: usize) -> Option<RegionStyle> {
    let regions = op.body.regions(op.op).len() + usize::from(op.body.inner(op.op).is_some());
    let uses = segments::uses(op);
    if regions_done == 0 {
        write_quoted(&mut printer.out.text, op.name().as_bytes());
        printer.put("(").values(&uses).put(")");
        if let edges @ [_, ..] = op.body.edges(op.op) {
            printer.put("[").list(edges, |printer, &edge| printer.block(op.body.target(edge))).put("]");
        }
        print_properties(printer, op);
    }
    if regions_done < regions {
        printer.put(if regions_done == 0 { " (" } else { ", " });
        return Some(RegionStyle::plain(regions_done));
    }
    printer.put(if regions > 0 { ")" } else { "" });
    // A name that starts with a zero byte is ours: it holds the name or the properties of an unknown op.
    let is_discardable = |name: &str| !name.starts_with('\0') && op.def().property(name).is_none();
    printer.dictionary(op, " ", is_discardable).put(" : ").signature_of(&uses, op.results());
    None
}

fn print_properties(printer: &mut Printer, op: OpRef) {
    if let Some(properties) = op.attr(OpRef::UNKNOWN_PROPERTIES) {
        printer.put(" <").spell().attr(properties).put(">");
    }
    let context = op.context;
    let mut entries = segments::attributes(op);
    for property in op.def().properties {
        let text = match op.attr(property.name) {
            Some(Attr::UNIT) => Some(String::new()),
            Some(attr) => Some(context.show_attr(attr)),
            None => property.default.map(str::to_owned),
        };
        entries.extend(text.map(|text| (property.name, text)));
    }
    if !entries.is_empty() {
        entries.sort();
        printer.put(" <{").list(entries, |printer, (name, text)| {
            printer.put(name).put(if text.is_empty() { "" } else { " = " }).put(&text)
        });
        printer.put("}>");
    }
}
