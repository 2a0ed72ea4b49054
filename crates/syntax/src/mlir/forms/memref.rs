//! The irregular forms of the memref dialect.

use phiground_ir::dialects::memref;
use phiground_ir::{Attr, AttrKind, OpRef, Type, TypeKind, Value};

use super::{Completion, Irregular};
use crate::cursor::{Parse, fail};
use crate::mlir::print::{Printer, RegionStyle};
use crate::mlir::read::{Next, Reader};
use crate::output::Print;

pub const FORMS: &[Irregular] = &[
    Irregular { name: "memref.alloca_scope", read: read_scope, print: print_scope },
    Irregular { name: "memref.global", read: read_global, print: print_global },
    Irregular { name: "memref.transpose", read: read_transpose, print: print_transpose },
    Irregular { name: "memref.prefetch", read: read_prefetch, print: print_prefetch },
    Irregular { name: "memref.dma_start", read: read_transfer, print: print_transfer },
];

pub const COMPLETIONS: &[(&str, Completion)] = &[("memref.distinct_objects", results_like_operands)];

fn results_like_operands(reader: &mut Reader) -> Parse {
    reader.op.results.extend(reader.op.uses.iter().filter_map(|operand| Some((0, operand.ty?))));
    Ok(())
}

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

fn read_transpose(reader: &mut Reader, _: usize) -> Parse<Next> {
    reader.operand(0)?;
    let map = reader.bare_affine_map()?;
    let map = reader.context().intern_attr(map);
    reader.set("permutation", map);
    reader.attributes()?;
    reader.cursor.expect(":")?;
    reader.operand_types(0)?;
    reader.cursor.expect("to")?;
    reader.ty().map(|ty| reader.op.results.push((0, ty)))?;
    Ok(Next::End)
}

fn print_transpose(printer: &mut Printer, op: OpRef, _: usize) -> Option<RegionStyle> {
    let AttrKind::AffineMap(map) = op.kind("permutation")? else { return None };
    printer.put(" ").values(op.operands()).put(" ").put(&map.to_string()).attributes(op, &["permutation"]);
    printer.put(" : ").types_of(op.operands()).put(" to ").types_of(op.results());
    None
}

/// Reads `%memref[%i, %j]`.
fn read_element(reader: &mut Reader, memref_port: usize, index_port: usize) -> Parse {
    reader.operand(memref_port)?;
    reader.cursor.expect("[")?;
    reader.list("]", |reader| read_index(reader, index_port)).map(drop)
}

fn read_index(reader: &mut Reader, port: usize) -> Parse {
    reader.operand(port)?;
    reader.op.uses.last_mut().into_iter().for_each(|index| index.ty = Some(Type::INDEX));
    Ok(())
}

fn print_element<'p, 'a>(printer: &'p mut Printer<'a>, values: &[Value]) -> &'p mut Printer<'a> {
    printer.put(" ").value(values[0]).put("[").values(&values[1..]).put("]")
}

const ACCESS: [&str; 2] = ["read", "write"];
const CACHE: [&str; 2] = ["instr", "data"];

/// Reads one of two words into a boolean attribute. The first word stands for false.
fn read_choice(reader: &mut Reader, key: &str, words: [&'static str; 2]) -> Parse {
    let is_true = reader.one_of(&words)? == words[1];
    let value = reader.context().int_attr(is_true.into(), Type::I1);
    reader.set(key, value);
    Ok(())
}

fn read_prefetch(reader: &mut Reader, _: usize) -> Parse<Next> {
    read_element(reader, 0, 1)?;
    reader.cursor.expect(",")?;
    read_choice(reader, "isWrite", ACCESS)?;
    reader.tokens(&[",", "locality", "<"])?;
    reader.attr_of_type(Some(Type::I32)).map(|locality| reader.set("localityHint", locality))?;
    reader.tokens(&[">", ","])?;
    read_choice(reader, "isDataCache", CACHE)?;
    reader.attributes()?;
    reader.cursor.expect(":")?;
    reader.operand_types(0).map(|()| Next::End)
}

fn print_prefetch(printer: &mut Printer, op: OpRef, _: usize) -> Option<RegionStyle> {
    print_element(printer, op.operands()).put(", ").put(ACCESS[usize::from(op.flag("isWrite"))]);
    printer.put(", locality<").number(op.int("localityHint")?).put(">, ");
    printer.put(CACHE[usize::from(op.flag("isDataCache"))]);
    printer.attributes(op, &["isDataCache", "isWrite", "localityHint"]).put(" : ").ty(op.operand_type(0));
    None
}

fn read_transfer(reader: &mut Reader, _: usize) -> Parse<Next> {
    for _ in ["source", "target"] {
        read_element(reader, 0, 0)?;
        reader.cursor.expect(",")?;
    }
    read_index(reader, 0)?;
    reader.cursor.expect(",")?;
    read_element(reader, 0, 0)?;
    while reader.cursor.eat(",") {
        read_index(reader, 0)?;
    }
    reader.attributes()?;
    reader.cursor.expect(":")?;
    reader.operand_types(0).map(|()| Next::End)
}

fn print_transfer(printer: &mut Printer, op: OpRef, _: usize) -> Option<RegionStyle> {
    let [source, target, count, tag, strides] = op.transfer_operands()?;
    print_element(printer, source).put(",");
    print_element(printer, target).put(", ").values(count).put(",");
    print_element(printer, tag).put(if strides.is_empty() { "" } else { ", " }).values(strides);
    printer.attributes(op, &[]).put(" : ").types_of(&[source[0], target[0], tag[0]]);
    None
}
