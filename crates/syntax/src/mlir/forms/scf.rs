//! The forms of the sequential ops of the scf dialect.

use phiground_ir::dialects::scf;
use phiground_ir::table::PortId;
use phiground_ir::{Attr, OpRef, Type, Value};

use super::Irregular;
use crate::cursor::Parse;
use crate::mlir::print::{Printer, RegionStyle};
use crate::mlir::read::{Argument, Next, Reader, RegionStart};
use crate::output::Print;

pub const FORMS: &[Irregular] = &[
    Irregular { name: "scf.if", read: read_if, print: print_if },
    Irregular { name: "scf.for", read: read_for, print: print_for },
    Irregular { name: "scf.while", read: read_while, print: print_while },
    Irregular { name: "scf.index_switch", read: read_switch, print: print_switch },
    Irregular { name: "scf.execute_region", read: read_execute, print: print_execute },
];

/// Reads the attributes after an op's last region.
pub(super) fn read_tail(reader: &mut Reader) -> Parse<Next> {
    reader.attributes().map(|()| Next::End)
}

/// Prints the attributes after an op's last region, except those that its form has `shown`.
pub(super) fn print_tail(printer: &mut Printer, op: OpRef, shown: &[&str]) -> Option<RegionStyle> {
    printer.attributes(op, shown);
    None
}

pub(super) fn entry_arguments<'a>(op: OpRef<'a>) -> &'a [Value] {
    op.body.entry(op.body.regions(op.op)[0]).map_or(&[], |entry| op.body.arguments(entry))
}

/// Reads `(%argument = %initial, ...)`. The types of the arguments follow from those of their operands.
pub(super) fn read_assignments(reader: &mut Reader, port: usize) -> Parse<Vec<Argument>> {
    reader.cursor.expect("(")?;
    reader.list(")", |reader| {
        let argument = reader.argument(Type::NONE)?;
        reader.cursor.expect("=")?;
        reader.operand(port).map(|()| argument)
    })
}

/// Reads `(%argument = %initial, ...) -> (types)`, where each argument has the type of a result.
pub(super) fn read_carried(reader: &mut Reader, port: usize, arguments: &mut Vec<Argument>) -> Parse {
    let mut carried = read_assignments(reader, port)?;
    reader.cursor.expect("->")?;
    let start = reader.cursor.position();
    let types = reader.result_types()?;
    reader.assign_types(Some(PortId::Operand(port)), &types, start)?;
    carried.iter_mut().zip(&types).for_each(|(argument, &ty)| argument.ty = ty);
    reader.op.results.extend(types.into_iter().map(|ty| (0, ty)));
    arguments.extend(carried);
    Ok(())
}

pub(super) fn print_assignments(
    printer: &mut Printer,
    keyword: &str,
    arguments: &[Value],
    initial: &[Value],
) {
    if !initial.is_empty() {
        printer.put(" ").put(keyword).put("(").list(
            arguments.iter().zip(initial),
            |printer, (&argument, &value)| {
                printer.defining(argument, |printer| printer.put(" = ").value(value))
            },
        );
        printer.put(")");
    }
}

fn read_if(reader: &mut Reader, regions_done: usize) -> Parse<Next> {
    match regions_done {
        0 => {
            reader.operand(0)?;
            reader.arrow_results()?;
        }
        1 if reader.cursor.eat("else") => {}
        1 => {
            reader.add_empty_region();
            return read_tail(reader);
        }
        _ => return read_tail(reader),
    }
    Ok(Next::block_ending_in(&scf::YIELD, Vec::new()))
}

fn print_if(printer: &mut Printer, op: OpRef, regions_done: usize) -> Option<RegionStyle> {
    match regions_done {
        0 => printer.put(" ").values(op.operands()).arrow_results(op.results()),
        1 if printer.has_blocks(op, 1) => printer.put(" else"),
        _ => return print_tail(printer, op, &[]),
    };
    Some(RegionStyle::with_terminator_implied(regions_done))
}

fn read_for(reader: &mut Reader, regions_done: usize) -> Parse<Next> {
    if regions_done > 0 {
        return read_tail(reader);
    }
    if reader.cursor.eat("unsigned") {
        reader.set("unsignedCmp", Attr::UNIT);
    }
    let mut arguments = vec![reader.argument(Type::INDEX)?];
    for (port, before) in ["=", "to", "step"].into_iter().enumerate() {
        reader.cursor.expect(before)?;
        reader.operand(port)?;
    }
    if reader.cursor.eat("iter_args") {
        read_carried(reader, 3, &mut arguments)?;
    }
    if reader.cursor.eat(":") {
        arguments[0].ty = reader.ty()?;
    }
    reader.op.uses[0].ty = Some(arguments[0].ty);
    Ok(Next::block_ending_in(&scf::YIELD, arguments))
}

fn print_for(printer: &mut Printer, op: OpRef, regions_done: usize) -> Option<RegionStyle> {
    if regions_done > 0 {
        return print_tail(printer, op, &["unsignedCmp"]);
    }
    let (&[lower, upper, step], initial) = op.operands().split_first_chunk()?;
    let (&counter, carried) = entry_arguments(op).split_first()?;
    printer.put(if op.flag("unsignedCmp") { " unsigned " } else { " " });
    printer.value(counter).put(" = ").value(lower).put(" to ").value(upper).put(" step ").value(step);
    print_assignments(printer, "iter_args", carried, initial);
    printer.arrow_results(op.results());
    if op.operand_type(0) != Type::INDEX {
        printer.put(" : ").ty(op.operand_type(0));
    }
    Some(RegionStyle::with_terminator_implied(0))
}

fn read_while(reader: &mut Reader, regions_done: usize) -> Parse<Next> {
    match regions_done {
        0 => {
            let mut arguments =
                if reader.cursor.peek() == b'(' { read_assignments(reader, 0)? } else { Vec::new() };
            reader.cursor.expect(":")?;
            reader.signature_of(None, None)?;
            for (argument, initial) in arguments.iter_mut().zip(&reader.op.uses) {
                argument.ty = initial.ty.unwrap_or(argument.ty);
            }
            Ok(Next::Region(RegionStart { arguments, ..RegionStart::default() }))
        }
        1 => reader.cursor.expect("do").map(|()| Next::region()),
        _ => reader.attributes_after_keyword().map(|()| Next::End),
    }
}

fn print_while(printer: &mut Printer, op: OpRef, regions_done: usize) -> Option<RegionStyle> {
    match regions_done {
        0 => {
            print_assignments(printer, "", entry_arguments(op), op.operands());
            printer.put(" : ").signature_of(op.operands(), op.results());
            Some(RegionStyle::with_arguments_shown(0))
        }
        1 => {
            printer.put(" do");
            Some(RegionStyle::plain(1))
        }
        _ => {
            printer.attributes_after_keyword(op, &[]);
            None
        }
    }
}

/// In the text the default comes after the cases, but in the op it is the first region.
fn read_switch(reader: &mut Reader, regions_done: usize) -> Parse<Next> {
    if regions_done == 0 {
        reader.operand(0)?;
        reader.attributes()?;
        if reader.cursor.eat("->") {
            reader.port_types(PortId::Result(0))?;
        }
    }
    // Each case has left its number, so one region more than numbers means that the default has been read.
    if regions_done > reader.op.numbers.len() {
        let cases = std::mem::take(&mut reader.op.numbers);
        reader.set_numbers("cases", Type::I64, cases);
        let op = reader.op.id;
        reader.body().regions_mut(op).rotate_right(1);
        return Ok(Next::End);
    }
    if reader.cursor.eat("case") {
        let case = reader.integer(Type::I64)?;
        reader.op.numbers.push(case);
        return Ok(Next::region());
    }
    reader.cursor.expect("default")?;
    Ok(Next::block_ending_in(&scf::YIELD, Vec::new()))
}

fn print_switch(printer: &mut Printer, op: OpRef, regions_done: usize) -> Option<RegionStyle> {
    if regions_done == 0 {
        printer.put(" ").values(op.operands()).attributes(op, &["cases"]);
        if !op.results().is_empty() {
            printer.put(" -> ").types_of(op.results());
        }
    }
    let cases = op.numbers("cases");
    if let Some(&case) = cases.get(regions_done) {
        printer.new_line().put("case ").number(case);
        return Some(RegionStyle::plain(regions_done + 1));
    }
    (regions_done == cases.len()).then(|| {
        printer.new_line().put("default");
        RegionStyle::with_terminator_implied(0)
    })
}

fn read_execute(reader: &mut Reader, regions_done: usize) -> Parse<Next> {
    if regions_done > 0 {
        return read_tail(reader);
    }
    reader.arrow_results()?;
    reader.unit_keyword("no_inline");
    Ok(Next::region())
}

fn print_execute(printer: &mut Printer, op: OpRef, regions_done: usize) -> Option<RegionStyle> {
    if regions_done > 0 {
        return print_tail(printer, op, &["no_inline"]);
    }
    printer.arrow_results(op.results()).unit_keyword(op, "no_inline");
    Some(RegionStyle::plain(0))
}
