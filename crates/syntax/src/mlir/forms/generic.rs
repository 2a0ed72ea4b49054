//! The form that every op has: `"name"(operands)[successors] <{properties}> (regions) {attributes} : type`.
//!
//! There the arguments of edges are mixed in with the operands, and attributes say whose are whose.

use phiground_ir::{Attr, AttrKind, Meaning, NamedAttr, OpRef, Type, Value, write_quoted};

use crate::cursor::{Parse, fail};
use crate::mlir::print::{Printer, RegionStyle};
use crate::mlir::read::{Next, Reader, RegionStart};

const SEGMENTS: &str = "operandSegmentSizes";
const CASE_SEGMENTS: &str = "case_operand_segments";

pub fn read(reader: &mut Reader, regions_done: usize) -> Parse<Next> {
    let region = || Ok(Next::Region(RegionStart { may_have_no_block: true, ..RegionStart::default() }));
    if regions_done == 0 {
        read_head(reader)?;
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
    reader.signature_of(None, None)?;
    share_out_operands(reader)?;
    Ok(Next::End)
}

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

/// Gives each edge its arguments, which follow the op's own operands.
fn share_out_operands(reader: &mut Reader) -> Parse {
    let (def, edges, total) = (reader.op.def, reader.op.targets.len(), reader.op.uses.len());
    if edges == 0 || def.meaning == Meaning::Unknown {
        return Ok(());
    }
    let mut sizes = match def.meaning {
        Meaning::Branch => vec![0, total as i128],
        _ => reader.take_numbers(SEGMENTS),
    };
    if def.meaning == Meaning::Switch {
        sizes.truncate(2);
        sizes.extend(reader.take_numbers(CASE_SEGMENTS));
    }
    let in_range = sizes.iter().all(|size| (0..=total as i128).contains(size));
    if !in_range || sizes.len() != edges + 1 || sizes.iter().sum::<i128>() != total as i128 {
        let message = format!("{} needs {SEGMENTS} that fit its operands and successors", def.name);
        return fail(reader.op_span(), message);
    }
    let edge_of_each =
        sizes[1..].iter().enumerate().flat_map(|(edge, &size)| std::iter::repeat_n(edge, size as usize));
    for (operand, edge) in reader.op.uses[sizes[0] as usize..].iter_mut().zip(edge_of_each) {
        operand.edge = Some(edge as u32);
    }
    Ok(())
}

pub fn print(printer: &mut Printer, op: OpRef, regions_done: usize) -> Option<RegionStyle> {
    let regions = op.body.regions(op.op).len() + usize::from(op.body.inner(op.op).is_some());
    let uses: Vec<Value> = op.body.uses(op.op).collect();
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
    let is_discardable = |name: &str| !name.starts_with('\0') && op.def().property(name).is_none();
    printer.dictionary(op, " ", is_discardable).put(" : ").signature_of(&uses, op.results());
    None
}

fn print_properties(printer: &mut Printer, op: OpRef) {
    if let Some(properties) = op.attr(OpRef::UNKNOWN_PROPERTIES) {
        printer.put(" <").spell().attr(properties).put(">");
    }
    let context = op.context;
    let mut entries = edge_segments(op);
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

fn edge_segments(op: OpRef) -> Vec<(&'static str, String)> {
    let array = |sizes: &[usize]| {
        let sizes: Vec<String> = sizes.iter().map(usize::to_string).collect();
        format!("array<i32{}{}>", if sizes.is_empty() { "" } else { ": " }, sizes.join(", "))
    };
    let passed = op.body.edges(op.op).iter().map(|&edge| op.body.edge_arguments(edge).len());
    let sizes: Vec<usize> = std::iter::once(op.operands().len()).chain(passed).collect();
    match (op.meaning(), sizes.as_slice()) {
        (Meaning::Unknown | Meaning::Branch, _) | (_, [_]) => Vec::new(),
        (Meaning::Switch, [own, default, cases @ ..]) => {
            vec![(SEGMENTS, array(&[*own, *default, cases.iter().sum()])), (CASE_SEGMENTS, array(cases))]
        }
        _ => vec![(SEGMENTS, array(&sizes))],
    }
}

impl Reader<'_> {
    fn take_numbers(&mut self, key: &str) -> Vec<i128> {
        let context = &self.module.context;
        let found =
            self.op.attributes.extract_if(.., |entry: &mut NamedAttr| &context[entry.name] == key).last();
        match found.map(|entry| &context[entry.value]) {
            Some(AttrKind::DenseArray { element: Type::I32, values }) => values.to_vec(),
            _ => Vec::new(),
        }
    }
}
